// A round in the editor. The tests share one window, and each goes on from the last. `scripts/test-editors` runs them.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { Editor, read, until, write } from './editor.ts';

const TEMPLATE = '#include <cstdio>\n\nint main() {\n}\n';
const WRONG = `#include <cstdio>

int a[100];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);

    int best = 1, run = 1;
    for (int i = 1; i < n; i++) {
        run = a[i] > a[i - 1] ? run + 1 : 1;
        if (run > best) best = run;
    }
    printf("%d\\n", best);
}
`;
const BRUTE = `#include <cstdio>
int n, best, a[100];
int main() {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &a[i]);
        int from = i;
        while (from > 0 && a[from - 1] <= a[from]) from--;
        if (i - from + 1 > best) best = i - from + 1;
    }
    printf("%d\\n", best);
}
`;
const STATEMENT = `<p>Find the longest stretch of days on which the temperature never falls.</p>
<h3>Input</h3><p>The first line contains an integer <var>n</var> (1 ≤ <var>n</var> ≤ 10<sup>2</sup>).</p>
<p>The second line contains <var>n</var> integers <var>a<sub>1</sub></var>, …, <var>a<sub>n</sub></var>
(1 ≤ <var>a<sub>i</sub></var> ≤ 10<sup>9</sup>).</p><h3>Output</h3><p>Print its length.</p>`;
const PROBLEM = {
  name: 'A. Warm Spell',
  group: 'Practice',
  url: 'https://judge.example/1/A',
  timeLimit: 2000,
  memoryLimit: 256,
  tests: [
    { input: '5\n4 1 3 8 2\n', output: '3\n' },
    { input: '7\n5 2 3 3 7 9 1\n', output: '5\n' },
  ],
};

/** A search ends when it has found what it seeks, however busy the machine is. */
const UNHURRIED = { 'blockhouse.searchSeconds': 600 };

const editor = new Editor();
const at = (path: string) => join(editor.state, 'round', path);
const press = (keys: string) => editor.page.keyboard.press(keys);
const box = (card: string, name: string) => editor.card(card).getByRole('textbox', { name });
const shown = (card: string, name: string) => editor.card(card).getByRole('group', { name, exact: true }).innerText();
const caseFiles = () => readdirSync(at('A/cases')).map(name => read(at(`A/cases/${name}`)));
const servers = () => editor.processes().filter(it => it.command.endsWith('blockhouse lsp'));

async function photograph(name: string): Promise<void> {
  if (process.env.SCREENSHOTS) await editor.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** A test that is skipped once one has failed, since it would only wait. */
let hasFailed = false;
function step(name: string, body: () => Promise<void>): void {
  void test(name, async context => {
    if (hasFailed) return context.skip();
    await body().catch(async (error: unknown) => {
      hasFailed = true;
      await photograph('failure');
      throw error;
    });
  });
}

async function open(name: string): Promise<void> {
  await editor.openFile(name);
  await editor.panel.getByRole('heading', { name: name.split('/').at(-1) }).waitFor();
}

async function paste(clipboard: Record<string, string>): Promise<void> {
  await editor.page.evaluate(`navigator.clipboard.write([new ClipboardItem(${JSON.stringify(clipboard)})])`);
  await press('Control+V');
}

before(async () => {
  write(join(editor.state, 'template.cpp'), TEMPLATE);
  write(join(editor.state, 'blockhouse/config.toml'), `[languages.cpp]\ntemplate = "../template.cpp"\n`);
  write(at('.vscode/settings.json'), JSON.stringify({ 'blockhouse.path': at('not-this-one') }));
  write(at('echo.py'), 'import sys\ntext = sys.stdin.read()\nprint(text, end="")\nprint(text, end="", file=sys.stderr)\n');
  write(at('flood.py'), 'for _ in range(90):\n    print("x" * 1_000_000)\n');
  write(at('flood_1.in'), '\n');
  write(at('flood_1.ans'), 'x\n');
  write(at('many.c'), '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d\\n", n); }\n');
  for (let n = 1; n <= 300; n++) {
    write(at(`many/${n}.in`), `${n}\n`);
    write(at(`many/${n}.ans`), `${n === 217 ? 0 : n}\n`);
  }
  write(at('half.py'), 'from lib.halving import halve\nprint(halve(int(input())))\n');
  write(at('lib/halving.py'), 'def halve(n):\n    return n // 2\n');
  write(at('lib/halving.txt'), '');
  for (const [name, text] of Object.entries({ '1.in': '4\n', '1.ans': '2\n', '2.in': '6\n' })) write(at(`half/${name}`), text);
  write(at('broken.js'), 'let x = ;\n');
  write(at('broken_1.in'), '\n');
  write(at('broken_1.ans'), '\n');
  write(at('old.py'), 'print(sum(map(int, input().split())))\n');
  const tests = [{ id: 1, input: '1 2\n', output: '3\n' }];
  write(at('.cph/.old.py_0123456789abcdef0123456789abcdef.prob'), JSON.stringify({ ...PROBLEM, tests, srcPath: at('old.py') }));
  await editor.start(process.env.VSIX!);
  editor.configure(UNHURRIED);
  await editor.openFolder(at(''));
});
after(() => editor.close());

step('nothing runs until the folder is trusted', async () => {
  await editor.openFile('echo.py');
  await editor.command('Blockhouse: Run Cases');
  await editor.click('Manage trust');
  const trust = editor.page.getByRole('button', { name: /^Trust\b/ }).first();
  await trust.waitFor();
  assert.deepEqual(editor.processes(), []);
  await trust.click();
  await editor.page.getByRole('button', { name: /^Close Modal/ }).click();
});

step("the server is the extension's own, whatever the workspace's settings say", async () => {
  await editor.panel.getByText('Taking problems on port').waitFor();
  assert.match(servers()[0]?.command ?? '', /extensions\/blockhouse\.[^/]+\/bin\/blockhouse lsp$/);
});

step('a problem arrives, and its source opens from the template', async () => {
  await editor.post(PROBLEM);
  await editor.status('2 cases');
  await editor.page.getByRole('tab', { name: /^A\.cpp/, selected: true }).waitFor();
  assert.equal(read(at('A.cpp')), TEMPLATE);
});

step('a compile error shows what the compiler said', async () => {
  await editor.page.locator('.monaco-editor .view-lines').first().click();
  await press('Control+End');
  await editor.page.keyboard.type('oops');
  await press('Control+Alt+B');
  await editor.status('Compile error');
  assert.match(await shown('Outcome', 'Compile log'), /oops/);
  await editor.page.locator('.squiggly-error').first().waitFor();
});

step('one key saves the source and runs it, and a sample fails', async () => {
  await press('Control+A');
  await paste({ 'text/plain': WRONG });
  await editor.page.locator('.view-line', { hasText: 'printf' }).waitFor();
  await press('Control+Alt+B');
  await editor.status(/Wrong answer.*1 of 2 passed/);
  assert.equal(read(at('A.cpp')), WRONG);
  assert.equal(await shown('Case sample-2', 'Output'), '3');
  assert.match(await shown('Case sample-2', 'Difference'), /−\s+1\s+5\s+\+\s+1\s+3/);
  await photograph('run');
});

step('a pasted statement keeps its formulas', async () => {
  await editor.click('Paste the statement');
  await editor.panel.locator('#statement:focus').waitFor();
  await paste({ 'text/html': STATEMENT, 'text/plain': STATEMENT.replace(/<.*?>/g, '') });
  assert.match(await shown('Statement', 'What was read'), /1\.\.100\b/);
  await photograph('statement');
});

step("a new file of the problem takes the verdicts back, and a job drops the statement's card", async () => {
  await editor.status('Changed since the last run');
  await editor.click('Run');
  await editor.status('1 of 2 passed');
  assert.equal(await editor.card('Statement').count(), 0);
  write(at('A_brute.cpp'), BRUTE);
  await editor.status('Changed since the last run');
  await editor.click('Run');
  await editor.status('1 of 2 passed');
});

step('stress finds the smallest failing input, which is kept as a case', async () => {
  await editor.click('Stress');
  assert.equal(await shown('Stress', 'Smallest failing input'), '2\n1 1');
  await photograph('stress');
  await editor.click('Keep as a case');
  await editor.status(/of 3 passed/);
  assert.ok(caseFiles().includes('2\n1 1\n'));
});

step('explain underlines the line, and the quick fix makes it pass', async () => {
  await editor.click('Explain it');
  await editor.click('A.cpp:12', editor.card('Explain'));
  await editor.page.locator('.squiggly-error, .squiggly-warning').first().waitFor();
  await editor.page.locator('.monaco-editor [class*=lightbulb]').first().waitFor();
  await photograph('explain');
  await press('Control+.');
  await editor.page.locator('.action-widget .monaco-list-row.action').first().waitFor();
  await press('Enter');
  await editor.page.locator('.view-line', { hasText: '>=' }).waitFor();
  await press('Control+Alt+B');
  await editor.status(/Accepted.*3 of 3 passed/);
});

step('a later job folds what a search has found', async () => {
  const input = editor.card('Explain').getByRole('group', { name: 'Smallest failing input' });
  await input.waitFor({ state: 'hidden' });
  await editor.click('Unfold');
  await input.waitFor();
  await open('A.cpp');
});

step('an edit takes the verdict back, and the panel applies a repair too', async () => {
  await press('Control+Z');
  await editor.status('Changed since the last run');
  await press('Control+Alt+X');
  await editor.page.locator('.squiggly-error, .squiggly-warning').first().waitFor();
  await editor.panel.getByRole('progressbar').waitFor({ state: 'detached' });
  await editor.click('Apply and run');
  await editor.status(/Accepted.*3 of 3 passed/);
  assert.notEqual(read(at('A.cpp')), WRONG);
});

step('stress counts as it goes, and can be stopped', async () => {
  await editor.click('Stress');
  await editor.panel.getByRole('progressbar').filter({ hasText: /\d+ (tests|tried)/ }).waitFor();
  await editor.click('Stop');
  await editor.card('Stress').getByText('stopped', { exact: true }).waitFor();
  await editor.click('Close', editor.card('Stress'));
});

step('a case is added, edited and deleted from the keyboard, as ordinary files', async () => {
  const before = caseFiles();
  await editor.command('Blockhouse: Add a Case');
  await editor.panel.locator('textarea:focus').waitFor();
  await editor.page.keyboard.type('3\n7 8 9');
  await box('Case New case', 'Answer').fill('42');
  await press('Control+Enter');
  await editor.status(/Wrong answer.*3 of 4 passed/);
  assert.deepEqual(caseFiles().filter(it => !before.includes(it)).sort(), ['3\n7 8 9\n', '42\n']);
  await editor.panel.locator('textarea:focus').fill('3');
  await press('Control+Alt+B');
  await editor.status(/Accepted.*4 of 4 passed/);
  assert.ok(!caseFiles().includes('42\n'));
  await editor.panel.locator('section:focus-within').getByRole('button', { name: 'Delete this case' }).press('Enter');
  await editor.page.getByRole('dialog').getByRole('button', { name: 'Delete' }).press('Enter');
  await editor.status('3 of 3 passed');
  assert.deepEqual(caseFiles(), before);
});

step('a case that is being typed outlives the server, which starts again', async () => {
  await editor.click('Add a case');
  await box('Case New case', 'Input').fill('1\n77');
  process.kill(servers()[0]!.pid, 'SIGKILL');
  await editor.panel.getByText('The server has ended unexpectedly').waitFor();
  for (const key of ['7', 'Tab', '1']) await press(key);
  await press('Control+Alt+B');
  await editor.status(/Accepted.*4 of 4 passed/);
  assert.ok(caseFiles().includes('1\n777\n'));
  await editor.panel.getByText('Taking problems on port').waitFor();
});

step("markup in a program's output stays text", async () => {
  const markup = '<b id="made">bold</b><script>document.body.remove()</script>';
  await open('echo.py');
  await editor.status('No cases yet');
  await editor.click('Add a case');
  await box('Case New case', 'Input').fill(markup);
  await box('Case New case', 'Answer').fill('plain');
  await press('Control+Enter');
  await editor.status('Wrong answer');
  for (const name of ['Output', 'Error output']) {
    assert.equal(await editor.panel.getByRole('group', { name, exact: true }).innerText(), markup);
  }
  assert.equal(await editor.panel.locator('#made').count(), 0);
});

step('a flood of output is cut short', async () => {
  await open('flood.py');
  await editor.click('Run');
  await editor.status('0 of 1 passed');
  await editor.panel.getByText(/^the start of/).waitFor();
});

step('of hundreds of cases, the one that fails is a click away', async () => {
  await open('many.c');
  await editor.click('Run');
  await editor.status('299 of 300 passed');
  await editor.click('Go to the case');
  assert.equal(await shown('Case 217', 'Output'), '217');
  await photograph('many');
});

step("CPH's cases run as they lie", async () => {
  await open('old.py');
  await editor.click('Run');
  await editor.status(/Accepted.*1 of 1 passed/);
  assert.ok(!existsSync(at('old')));
});

step("in a teacher's handout the key checks the work", async () => {
  const lab = join(editor.state, 'lab');
  write(join(lab, 'blockhouse.toml'), '[submission]\nstarter = "start"\n[grading]\npoints = 10\n');
  write(join(lab, 'start/largest.py'), 'print()\n');
  write(join(lab, 'solutions/reference.py'), 'print(max(map(int, input().split())))\n');
  write(join(lab, 'cases/digits.in'), '9 10 2\n');
  write(join(lab, 'cases/hidden/negative.in'), '-5 -3\n');
  execFileSync(process.env.BLOCKHOUSE!, ['-C', lab, 'handout', at('handout')], { stdio: 'pipe' });
  write(at('handout/largest.py'), 'print(max(input().split()))\n');
  await open('handout/largest.py');
  await press('Control+Alt+B');
  assert.match(await shown('Outcome', 'Report'), /expected 10, got 9[^]*0 of 5 points/);
  await photograph('handout');
});

step('the file to submit goes to the clipboard', async () => {
  await open('A.cpp');
  await editor.command('Blockhouse: Copy One File to Submit');
  await editor.page.getByText('The file to submit is on the clipboard').first().waitFor();
  assert.match(await editor.page.evaluate<string>('navigator.clipboard.readText()'), /a\[i\] >= a\[i - 1\]/);
});

step('a case with no answer is called that, and does not keep the file from the clipboard', async () => {
  await open('half.py');
  await editor.click('Run');
  await editor.status(/No answer for 2.*1 of 2 passed/);
  await editor.card('Case 2').getByText('no answer', { exact: true }).waitFor();
  await editor.command('Blockhouse: Copy One File to Submit');
  await editor.page.getByText(/Copied, but not known to be right: .*2\.in has no answer/).first().waitFor();
  assert.match(await editor.page.evaluate<string>('navigator.clipboard.readText()'), /def halve/);
});

step('a saved module takes the verdicts back, but not those of the run that saved it', async () => {
  await editor.openFile('halving.txt');
  await editor.page.keyboard.type('notes');
  await editor.click('Run');
  await until('the save', () => read(at('lib/halving.txt')) === 'notes');
  await editor.status('1 of 2 passed');
  write(at('half/3.in'), '1\n');
  await editor.status('1 of 3 passed');
  write(at('lib/halving.py'), 'def halve(n):\n    return 8 // (n - 1)\n');
  await editor.status('Changed since the last run');
});

step('a file that is held back says why first, and stress names the stored case that fails', async () => {
  await editor.command('Blockhouse: Copy One File to Submit');
  await editor.page.getByText(/^Not copied: 3: .*ZeroDivisionError/).first().waitFor();
  await editor.click('Stress');
  await editor.status('Fails on the case 3');
  await editor.card('Stress').getByText('The stored case 3 fails').waitFor();
});

step('a problem that arrives leaves the keyboard to a case that is being typed', async () => {
  await editor.click('Add a case');
  await editor.panel.locator('textarea:focus').waitFor();
  await editor.page.keyboard.type('12');
  await editor.card('Case New case').getByText('not saved').waitFor();
  await editor.post({ ...PROBLEM, name: 'B. Cold Spell', url: 'https://judge.example/1/B' });
  await editor.page.getByRole('tab', { name: /^B\.cpp/, selected: false }).waitFor();
  await editor.page.keyboard.type('34');
  assert.equal(await box('Case New case', 'Input').inputValue(), '1234');
});

step('a new checker opens at its TODO, and the panel stays on the solution', async () => {
  await open('many.c');
  await editor.click('Brute force, checker…');
  await editor.page.getByRole('option', { name: /^Checker/ }).click();
  await editor.page.getByRole('tab', { name: /check.*\.py/, selected: true }).waitFor();
  await editor.page.locator('.view-line', { hasText: /TODO:.read.the.output/ }).waitFor();
  await editor.panel.getByRole('heading', { name: 'many.c' }).waitFor();
});

step('a compile error that another extension shows is not shown twice', async () => {
  await open('broken.js');
  await editor.click('Run');
  await editor.status('Compile error');
  await editor.command('Problems: Focus on Problems View');
  const errors = editor.page.locator('.markers-panel').getByRole('treeitem', { name: /^Error/ });
  await errors.filter({ hasText: 'Expression expected' }).waitFor();
  await errors.filter({ hasText: 'blockhouse' }).waitFor({ state: 'detached' });
  await editor.command('View: Toggle Panel Visibility');
});

step('a save runs the cases if that is asked for, and a key moves to the panel', async () => {
  const [first] = servers();
  editor.configure({ ...UNHURRIED, 'blockhouse.runOnSave': true });
  await until('a new server', () => servers().some(it => it.pid !== first?.pid));
  await open('old.py');
  await editor.page.keyboard.type('1 + ');
  await press('Control+S');
  await editor.status('0 of 1 passed');
  await press('Control+Alt+D');
  await editor.panel.locator('button:focus').waitFor();
});

step('a port that is taken is reported, and cases still run', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  try {
    editor.configure({ 'blockhouse.port': (other.address() as AddressInfo).port });
    await editor.panel.getByText('Not taking problems').waitFor();
    await open('A.cpp');
    await editor.click('Run');
    await editor.status('4 of 4 passed');
  } finally {
    other.close();
  }
});

step('a setting that names no program is reported', async () => {
  editor.configure({ 'blockhouse.path': at('absent') });
  await editor.panel.getByText('is not the full path of a program').waitFor();
  editor.configure(UNHURRIED);
  await editor.panel.getByText('Taking problems on port').waitFor();
});

step('closing the folder during a search leaves no process', async () => {
  await editor.click('Stress');
  await editor.panel.getByRole('progressbar').filter({ hasText: /\d+ (tests|tried)/ }).waitFor();
  await editor.command('Workspaces: Close Workspace');
  await until('the processes to end', () => editor.processes().length === 0);
});
