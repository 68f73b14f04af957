// How the extension reads paths. It needs no editor, so Node runs it on any system, and on Windows it checks more.

import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { findBinary, readPath } from '../src/binary.ts';
import { changeTime, isPartOf, isUnder } from '../src/changes.ts';

const isWindows = process.platform === 'win32';
const root = mkdtempSync(join(tmpdir(), 'blockhouse 题 '));
after(() => rmSync(root, { recursive: true }));

function install(...folders: string[]): string {
  const path = join(root, ...folders, isWindows ? 'blockhouse.exe' : 'blockhouse');
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '', { mode: 0o755 });
  return path;
}

void test('the setting comes first, then the extension, then PATH', () => {
  const [named, own, found] = [install('named'), install('extension', 'bin'), install('on path')];
  process.env.PATH = [root, `"${dirname(found)}"`].join(delimiter);
  assert.equal(findBinary(named, join(root, 'extension')), named);
  assert.equal(findBinary('', join(root, 'extension')), own);
  assert.equal(findBinary('', root), found);
  process.env.PATH = root;
  assert.throws(() => findBinary('', root), /neither in the extension nor on PATH/);
});

void test('the setting may have quotes, start at the home folder, or lack .exe', () => {
  const named = install('named');
  assert.equal(findBinary(`"${named}"`, root), named);
  assert.equal(findBinary(named.replace(/\.exe$/, ''), root), named);
  assert.equal(readPath('"~\\a b"'), `${homedir()}\\a b`);
  assert.throws(() => findBinary(dirname(named), root), /not the full path of a program/);
});

void test('a file is under its folder, and part of the problem unless it is hidden', () => {
  const folder = join(root, 'round');
  const places = (...names: string[]) => [isUnder, isPartOf].map(holds => holds(folder, join(root, ...names)));
  assert.deepEqual(places('round', 'cases', '1.in'), [true, true]);
  assert.deepEqual(places('round', '..spec'), [true, false]);
  assert.deepEqual(places('round', '__pycache__', 'a.pyc'), [true, false]);
  assert.deepEqual(places('round 2', 'a.cpp'), [false, false]);
  assert.deepEqual(places('ROUND', 'a.cpp'), [isWindows, isWindows]);
});

void test('drives and shares are told apart', { skip: !isWindows }, async () => {
  assert.ok(isPartOf('C:\\Users\\Ada', 'c:\\users\\ada\\a.cpp'));
  assert.ok(!isUnder('c:\\round', 'd:\\round\\a.cpp'));
  assert.ok(!isUnder('c:\\round', '\\\\school\\round\\a.cpp'));
  assert.equal(await changeTime(`${root.slice(0, 3)}no such folder\\a.cpp`), Infinity);
});
