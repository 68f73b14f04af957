// A real code-server with the packaged extension, and a Chromium that shows it. Both stay on loopback.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from 'playwright-core';

const PATIENCE = 90_000;
const QUIET = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoUpdate': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  'security.workspace.trust.startupPrompt': 'never',
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
  // Any free port, so that nothing meant for the user's own tools comes here.
  'blockhouse.port': 0,
};

export function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Waits for `condition` to give something. */
export async function until<T>(what: string, condition: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const start = Date.now(); Date.now() - start < PATIENCE; await sleep(100)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`waited in vain for ${what}`);
}

export class Editor {
  /** Holds the editor's settings and extensions, and Blockhouse's config and cache. */
  readonly state = mkdtempSync(join(tmpdir(), 'blockhouse-editor-'));
  origin = '';
  page!: Page;
  private server?: ChildProcess;
  private browser?: Browser;

  async start(vsix: string, flags: string[] = []): Promise<void> {
    const { state } = this;
    const env = { ...process.env, XDG_CONFIG_HOME: state, XDG_DATA_HOME: state, XDG_CACHE_HOME: state, EXTENSIONS_GALLERY: '{}' };
    const folder = ['--extensions-dir', join(state, 'extensions')];
    const off = ['telemetry', 'update-check', 'proxy', 'getting-started-override'].map(it => `--disable-${it}`);
    this.configure({});
    execFileSync('code-server', [...folder, '--install-extension', vsix], { env });
    const serve = [...folder, '--bind-addr', '127.0.0.1:0', '--auth', 'none', ...off, ...flags];
    const server = (this.server = spawn('code-server', serve, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] }));
    let said = '';
    server.stdout.on('data', chunk => (said += String(chunk)));
    this.origin = await until('code-server', () => /http:\/\/127\.0\.0\.1:\d+/.exec(said)?.[0]);
    this.browser = await chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    const permissions = ['clipboard-read', 'clipboard-write'];
    this.page = await this.browser.newPage({ viewport: { width: 1200, height: 800 }, permissions });
    this.page.setDefaultTimeout(PATIENCE);
  }

  async close(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null) {
      process.kill(-this.server.pid);
      await once(this.server, 'exit');
    }
    rmSync(this.state, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Replaces the user's settings. */
  configure(settings: object): void {
    // A remote editor takes the settings that are bound to a machine from the second.
    for (const whose of ['User', 'Machine']) {
      write(join(this.state, 'code-server', whose, 'settings.json'), JSON.stringify({ ...QUIET, ...settings }));
    }
  }

  async openFolder(folder: string): Promise<void> {
    await this.page.goto(`${this.origin}/?folder=${encodeURIComponent(folder)}`);
    await this.page.getByRole('tab', { name: /^Blockhouse/ }).waitFor();
  }

  async openFile(path: string): Promise<void> {
    const name = path.split('/').at(-1)!;
    await this.pick(path, name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  private async pick(typed: string, option: string): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(typed);
    await this.page.locator('.quick-input-list').getByRole('option', { name: option }).first().click();
  }

  get panel(): FrameLocator {
    return this.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  /** A section of the panel, such as `Case 1` or `Stress`. */
  card(name: string): Locator {
    return this.panel.getByRole('region', { name, exact: true });
  }

  async click(name: string, within: Locator | FrameLocator = this.panel): Promise<void> {
    await within.getByRole('button', { name, exact: true }).click();
  }

  /** Waits for the panel's summary to say this. */
  async status(text: string | RegExp): Promise<void> {
    await this.panel.getByRole('status').filter({ hasText: text }).waitFor();
  }

  /** Posts a problem to the port that the panel names, as Competitive Companion does. */
  async post(problem: object): Promise<void> {
    const port = /\d+/.exec(await this.panel.getByText('Taking problems on port').innerText())?.[0];
    const headers = { 'Content-Type': 'application/json' };
    const reply = await fetch(`http://127.0.0.1:${port}/`, { method: 'POST', headers, body: JSON.stringify(problem) });
    if (!reply.ok) throw new Error(await reply.text());
  }

  /** The processes that run a program from this editor's folder: its Blockhouse, and the solutions that that has built. */
  processes(): { pid: number; command: string }[] {
    const lines = execFileSync('ps', ['-eo', 'pid=,args='], { encoding: 'utf8' }).split('\n');
    const all = lines.map(line => ({ pid: parseInt(line), command: line.replace(/^ *\d+ /, '') }));
    return all.filter(it => it.command.startsWith(this.state));
  }
}

export function read(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}
