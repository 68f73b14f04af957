// Finds the `blockhouse` program. Nothing in the workspace has a say in it.

import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';

const SUFFIX = process.platform === 'win32' ? '.exe' : '';

/** A path as people write it: from `~`, or in the quotes of Explorer's "Copy as path", which `PATH` may have too. */
export function readPath(text: string): string {
  return text.replace(/^"(.*)"$/, '$1').replace(/^~(?=[/\\])/, () => homedir());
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
  const paths = setting ? [readPath(setting)] : folders.map(folder => join(readPath(folder), 'blockhouse'));
  const found = paths.map(path => (path.toLowerCase().endsWith(SUFFIX) ? path : path + SUFFIX)).find(isProgram);
  if (found) return found;
  throw new Error(
    setting
      ? `The setting blockhouse.path is ${setting}, which is not the full path of a program.\n` +
        'Correct it, or clear it to use the one in the extension or on PATH.'
      : 'The blockhouse program is neither in the extension nor on PATH.\n' +
        'Install its wheel with `pip install` or, in a checkout, run `cargo install --locked --path .`. ' +
        'If it is elsewhere, name it in the setting blockhouse.path.',
  );
}
