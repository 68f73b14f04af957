// Builds the .vsix, with the binary in it.

import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';

const here = fileURLToPath(new URL('.', import.meta.url));
const host = `${process.platform}-${process.arch}`;
const { values: options } = parseArgs({
  options: {
    binary: { type: 'string' },
    target: { type: 'string', default: host },
    out: { type: 'string' },
  },
});
// npm runs a script in the package's folder, and the user's paths start from theirs.
const fromUser = path => resolve(process.env.INIT_CWD ?? '.', path);

function buildBinary() {
  if (options.target !== host) throw new Error(`Cargo would build for ${host}; name a binary for ${options.target} with --binary`);
  const flags = ['build', '--release', '--locked', '--message-format=json-render-diagnostics'];
  const said = execFileSync('cargo', flags, { cwd: here, stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: Infinity });
  return String(said).trim().split('\n').map(line => JSON.parse(line).executable).findLast(Boolean);
}

const binary = options.binary ? fromUser(options.binary) : buildBinary();
const manifest = JSON.parse(readFileSync(join(here, 'package.json'), 'utf8'));
const out = options.out ? fromUser(options.out) : join(here, `blockhouse-${manifest.version}-${options.target}.vsix`);
const staging = mkdtempSync(join(tmpdir(), 'blockhouse-vsix-'));
try {
  const shared = { absWorkingDir: here, bundle: true, minify: true, outdir: join(staging, 'dist') };
  await build({ ...shared, entryPoints: ['src/extension.ts'], platform: 'node', target: 'node20', external: ['vscode'] });
  await build({ ...shared, entryPoints: ['src/webview/main.tsx', 'src/webview/style.css'], loader: { '.ttf': 'file' } });
  cpSync(binary, join(staging, 'bin', options.target.startsWith('win32') ? 'blockhouse.exe' : 'blockhouse'), { dereference: true });
  for (const name of ['media', 'README.md']) cpSync(join(here, name), join(staging, name), { recursive: true });
  writeFileSync(join(staging, 'package.json'), JSON.stringify({ ...manifest, files: ['bin', 'dist', 'media'] }));
  await createVSIX({
    cwd: staging,
    packagePath: out,
    target: options.target,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
} finally {
  rmSync(staging, { recursive: true });
}
