// Has the server listen for Competitive Companion, and for the bookmarklet that posts a statement.

import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { readPath } from './binary';
import { messageOf, type Server, settings } from './server';
import type { View } from './view';

const WANTED = 'listen';

export class Companion {
  readonly changed = new vscode.EventEmitter<void>();
  status: View['listener'];
  private bookmarklet = '';
  private isAsked = false;

  constructor(private readonly server: Server, private readonly storage: vscode.Memento) {
    server.changed.event(change => {
      if (change === 'started') return void this.listen();
      [this.status, this.isAsked] = [undefined, false];
    });
  }

  /** The browser posts to every port, so a window listens only once the panel has been used in its folder. */
  async want(): Promise<void> {
    await this.storage.update(WANTED, true);
    await this.listen();
  }

  async copyBookmarklet(): Promise<void> {
    if (!this.status || !('port' in this.status)) throw new Error('A bookmarklet needs a window that is taking problems.');
    await vscode.env.clipboard.writeText(this.bookmarklet);
    void vscode.window.showInformationMessage("Copied. Make it a bookmark's address, and press that on a problem's page.");
  }

  async listen(): Promise<void> {
    const folder = vscode.workspace.workspaceFolders?.find(it => it.uri.scheme === 'file');
    if (!folder || this.isAsked || this.server.obstacle || !this.storage.get(WANTED) || !settings().get('listen')) return;
    this.isAsked = true;
    const template = settings().get('template', '');
    try {
      const { port, bookmarklet } = await this.server.request('blockhouse/listen', {
        folder: folder.uri.toString(),
        template: template ? resolve(folder.uri.fsPath, readPath(template)) : undefined,
        language: settings().get('language', 'cpp'),
        port: settings().get<number | null>('port') ?? undefined,
      });
      [this.status, this.bookmarklet] = [{ port }, bookmarklet];
    } catch (error) {
      this.status = this.server.obstacle ? undefined : { error: messageOf(error) };
    }
    this.changed.fire();
  }
}
