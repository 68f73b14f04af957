// Shows the server's diagnostics, but for compile errors on lines where another extension shows an error already.

import * as vscode from 'vscode';

export class Undoubled {
  private readonly given = new Map<string, { all: vscode.Diagnostic[]; shown?: string; show: (some: vscode.Diagnostic[]) => void }>();

  /** As the language client's `handleDiagnostics`. */
  readonly handle = (file: vscode.Uri, all: vscode.Diagnostic[], next: (file: vscode.Uri, some: vscode.Diagnostic[]) => void) => {
    this.given.set(file.toString(), { all, show: some => next(file, some) });
    this.update(file);
  };

  /** Call it whenever anybody's diagnostics of `file` change. */
  update(file: vscode.Uri): void {
    const own = this.given.get(file.toString());
    if (!own) return;
    const isOthers = (it: vscode.Diagnostic) => it.source !== 'blockhouse' && it.severity === vscode.DiagnosticSeverity.Error;
    const taken = new Set(vscode.languages.getDiagnostics(file).filter(isOthers).map(it => it.range.start.line));
    const rest = own.all.filter(it => it.code !== 'CE' || !taken.has(it.range.start.line));
    // Showing them is a change too, and so comes back here.
    const lines = rest.map(it => it.range.start.line).join();
    if (lines === own.shown) return;
    own.shown = lines;
    own.show(rest);
  }

  clear(): void {
    this.given.clear();
  }
}
