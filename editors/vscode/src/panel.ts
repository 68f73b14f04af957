// The webview that the cases are drawn in.

import * as vscode from 'vscode';
import type { Action, View } from './view';

export const PANEL = 'blockhouse.cases';
/** Changes that come within this many milliseconds are drawn together. */
const FRAME = 30;

export class Panel implements vscode.WebviewViewProvider {
  readonly shown = new vscode.EventEmitter<void>();
  readonly action = new vscode.EventEmitter<Action>();
  private host?: vscode.WebviewView;
  private timer?: NodeJS.Timeout;
  private focus: View['focus'];

  constructor(private readonly files: vscode.Uri, private readonly view: () => View) {}

  get isVisible(): boolean {
    return !!this.host?.visible;
  }

  resolveWebviewView(host: vscode.WebviewView): void {
    const { webview } = (this.host = host);
    const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.files, name)).toString();
    const own = webview.cspSource;
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [this.files] };
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${own}; style-src ${own}; font-src ${own}">
          <link rel="stylesheet" href="${address('style.css')}">
        </head>
        <body><main></main><script src="${address('main.js')}"></script></body>
      </html>`;
    webview.onDidReceiveMessage((action: Action) => this.action.fire(action));
    host.onDidChangeVisibility(() => (host.visible ? this.shown.fire() : this.action.fire({ kind: 'focus', hasFocus: false })));
    host.onDidDispose(() => (this.host = undefined));
    this.shown.fire();
  }

  /** Brings it into view. The keyboard stays where it is, unless an element is named. */
  async reveal(element?: string): Promise<void> {
    if (element) this.focus = { id: element, serial: (this.focus?.serial ?? 0) + 1 };
    if (element || !this.isVisible) await vscode.commands.executeCommand(`${PANEL}.focus`, { preserveFocus: !element });
    this.draw();
  }

  draw(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.host?.visible) void this.host.webview.postMessage({ ...this.view(), focus: this.focus });
    }, FRAME);
  }
}
