// Compiles the library, its workers and the command line into lib/, with type declarations.
import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const TSC = 'node_modules/@typescript/native/bin/tsc';
const ASSETS = ['src/engine/backends/wasm/binaries.js', 'src/reflection/tools/harness.py'];

rmSync('lib', { recursive: true, force: true });
const { status } = spawnSync(process.execPath, [TSC, '-p', 'tsconfig.lib.json'], {
  stdio: 'inherit',
});
if (status !== 0) process.exit(status ?? 1);

for (const asset of ASSETS) copyFileSync(asset, join('lib', asset));

// The compiler rewrites the extensions of imports, but not those in the addresses of workers.
for (const name of readdirSync('lib/src', { recursive: true })) {
  if (!name.endsWith('.js')) continue;
  const path = join('lib/src', name);
  const code = readFileSync(path, 'utf8');
  if (code.includes('.worker.ts')) writeFileSync(path, code.replaceAll('.worker.ts', '.worker.js'));
}

// A `#name` import resolves by the nearest package.json, so this one points them at compiled files.
// It is written last, because its date tells that lib/ is whole.
const { name, version, type, imports } = JSON.parse(readFileSync('package.json', 'utf8'));
const manifest = JSON.stringify({ name, version, type, imports }, null, 2);
writeFileSync('lib/package.json', manifest.replaceAll('.ts"', '.js"').replaceAll('./lib/', './'));
