// The commands that run once and make a file: `new` and `bundle`.

import { spawn } from 'node:child_process';
import { dirname, relative, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import * as vscode from 'vscode';
import type { Server } from './server';
import type { Source } from './source';

const ROLES = [
  { label: 'Brute force', role: 'brute', detail: 'A slow, sure solution, which Stress and Explain compare yours with' },
  { label: 'Generator', role: 'generator', detail: 'Makes inputs, where the statement and the samples do not tell how' },
  { label: 'Checker', role: 'checker', detail: 'Judges an output, where several answers are right' },
  { label: 'Interactor', role: 'interactor', detail: 'Plays the judge in an interactive problem' },
];

const running = new Set<() => void>();

export function stopPrograms(): void {
  for (const stop of running) stop();
}

function folderOf(source: Source): string {
  return source.problem ? vscode.Uri.parse(source.problem.folder).fsPath : dirname(vscode.Uri.parse(source.uri).fsPath);
}

/** What `blockhouse WORDS… SOURCE` prints, or nothing if it is cancelled. Throws what it says if it fails. */
async function call(server: Server, title: string, words: string[], source: Source): Promise<string | undefined> {
  const cwd = folderOf(source);
  const path = relative(cwd, vscode.Uri.parse(source.uri).fsPath);
  const child = spawn(server.binary(), [...words, '--', path], { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const stop = () => void child.kill('SIGINT');
  const ended = new Promise((done, fail) => child.on('close', done).on('error', fail));
  running.add(stop);
  const progress = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  const [output, said, status] = await vscode.window.withProgress(progress, (_, cancel) => {
    cancel.onCancellationRequested(stop);
    return Promise.all([text(child.stdout), text(child.stderr), ended]).finally(() => running.delete(stop));
  });
  if (said) server.log.info(said);
  if (child.killed) return undefined;
  if (status !== 0) throw new Error(said.trim() || output.trim());
  return output;
}

export async function newProgram(server: Server, source: Source): Promise<void> {
  const chosen = await vscode.window.showQuickPick(ROLES, { title: 'Start a program for this problem' });
  const path = chosen && (await call(server, 'Reading the problem', ['new', chosen.role], source));
  if (path) await vscode.window.showTextDocument(vscode.Uri.file(resolve(folderOf(source), path.trim())));
}

export async function copyBundle(server: Server, source: Source): Promise<void> {
  const code = await call(server, 'Bundling and judging', ['bundle'], source);
  if (code === undefined) return;
  await vscode.env.clipboard.writeText(code);
  void vscode.window.showInformationMessage('The file to submit is on the clipboard.');
}
