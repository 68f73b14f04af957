// The commands that run once and make a file: `new` and `bundle`.

import { spawn } from 'node:child_process';
import { dirname, relative, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import * as vscode from 'vscode';
import type { Verdict } from './protocol';
import { type Server, withoutLinks } from './server';
import type { Source } from './source';

const ROLES = [
  { label: 'Brute force', role: 'brute', detail: 'A slow, sure solution, which Stress and Explain compare yours with' },
  { label: 'Generator', role: 'generator', detail: 'Makes inputs, where the statement and the samples do not tell how' },
  { label: 'Checker', role: 'checker', detail: 'Judges an output, where several answers are right' },
  { label: 'Interactor', role: 'interactor', detail: 'Plays the judge in an interactive problem' },
];

/** What `bundle --json` prints. */
interface Bundle {
  bundle?: string | null;
  verdict?: Verdict;
  message?: string;
  error?: string;
}

const running = new Set<() => void>();

export function stopPrograms(): void {
  for (const stop of running) stop();
}

function folderOf(source: Source): string {
  return source.problem ? vscode.Uri.parse(source.problem.folder).fsPath : dirname(vscode.Uri.parse(source.uri).fsPath);
}

/** What `blockhouse WORDS… SOURCE` prints, or nothing if it is cancelled. Throws its error if it prints nothing. */
async function call(server: Server, title: string, words: string[], source: Source): Promise<string | undefined> {
  const cwd = folderOf(source);
  const path = relative(cwd, vscode.Uri.parse(source.uri).fsPath);
  const child = spawn(server.binary(), [...words, '--', path], { cwd, windowsHide: true, stdio: ['ignore', 'pipe', 'pipe'] });
  // Windows has no signals, and ends it at once. Its programs end with it.
  const stop = () => void child.kill('SIGINT');
  const ended = new Promise((done, fail) => child.on('close', done).on('error', fail));
  running.add(stop);
  const progress = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  const [output, said] = await vscode.window.withProgress(progress, (_, cancel) => {
    cancel.onCancellationRequested(stop);
    return Promise.all([text(child.stdout), text(child.stderr), ended]).finally(() => running.delete(stop));
  });
  if (said) server.log.info(said);
  if (child.killed) return undefined;
  if (!output) throw new Error(said.slice(Math.max(said.search(/^error:/m), 0)).trim());
  return output;
}

export async function newProgram(server: Server, source: Source): Promise<void> {
  const chosen = await vscode.window.showQuickPick(ROLES, { title: 'Start a program for this problem' });
  const path = chosen && (await call(server, 'Reading the problem', ['new', chosen.role], source));
  if (!path) return;
  const document = await vscode.workspace.openTextDocument(resolve(folderOf(source), path.trim()));
  const todo = document.positionAt(Math.max(document.getText().indexOf('TODO:'), 0));
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(todo, todo) });
}

export async function copyBundle(server: Server, source: Source): Promise<void> {
  const json = await call(server, 'Bundling and judging', ['bundle', '--json'], source);
  if (json === undefined) return;
  const { bundle, verdict, message, error } = JSON.parse(json) as Bundle;
  if (typeof bundle !== 'string') throw new Error(`Not copied: ${error ?? message}`);
  await vscode.env.clipboard.writeText(bundle);
  if (verdict === 'AC') void vscode.window.showInformationMessage('The file to submit is on the clipboard.');
  else void vscode.window.showWarningMessage(withoutLinks(`Copied, but not known to be right: ${message}`));
}
