// Finds the `blockhouse` program. Nothing in the workspace has a say in it.

import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';

const NAME = process.platform === 'win32' ? 'blockhouse.exe' : 'blockhouse';

export function expandHome(path: string): string {
  return path.replace(/^~(?=[/\\])/, () => homedir());
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isAbsolute(path) && statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The one that the user's setting names, or the extension's own, or the one on `PATH`. Throws if there is none. */
export function findBinary(setting: string, extensionFolder: string): string {
  const folders = [join(extensionFolder, 'bin'), ...(process.env.PATH ?? '').split(delimiter)];
  const found = (setting ? [expandHome(setting)] : folders.map(folder => join(folder, NAME))).find(isProgram);
  if (found) return found;
  throw new Error(
    setting
      ? `The setting blockhouse.path is ${setting}, which is not the full path of a program.\n` +
        'Correct it, or clear it to use the one in the extension or on PATH.'
      : 'The blockhouse program is neither in the extension nor on PATH.\n' +
        'Install it with `pip install blockhouse-*.whl` or, in a checkout, `cargo install --locked --path .`. ' +
        'If it is elsewhere, name it in the setting blockhouse.path.',
  );
}
