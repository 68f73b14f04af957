// Which changes on disk count, and when they were made. The editor tells of them late, maybe after a run has begun.

import { stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, sep } from 'node:path';

/** On Windows, the editor and the server may spell one folder with different capitals. */
export function isUnder(folder: string, path: string): boolean {
  const rest = relative(folder, path);
  return !isAbsolute(rest) && rest.split(sep)[0] !== '..';
}

/** Hidden files and Python's caches are no part of a problem. */
export function isPartOf(folder: string, path: string): boolean {
  const names = relative(folder, path).split(sep);
  return isUnder(folder, path) && !names.some(name => name.startsWith('.') || name === '__pycache__');
}

/** When the file was last written, moved or deleted. Nothing for a folder that is there, whose files tell of themselves. */
export async function changeTime(path: string): Promise<number | undefined> {
  for (let at = path; at !== dirname(at); at = dirname(at)) {
    const found = await stat(at).catch(() => undefined);
    if (found) return at === path && found.isDirectory() ? undefined : Math.floor(found.ctimeMs);
  }
  return Infinity;
}
