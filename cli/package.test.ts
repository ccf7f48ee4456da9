import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import packlist from 'npm-packlist';
import { expect, it } from 'vitest';
import { useScratch } from '../src/engine/testing/scratch.ts';

// An import, or a file named beside the module.
const REFERENCE =
  /^(?:import|export) (?:[\w\s{},*]+ from )?['"]([^'"]+)['"]| import\(['"]([^'"]+)['"]|new URL\('([^']+\.\w+)', import/gm;

const folderOf = useScratch();
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const packed = (path): Promise<string[]> =>
  packlist({ path, package: manifest, isProjectRoot: true, edgesOut: new Map() });

it('packs all that the library and the command line load, and depends on what they import', async () => {
  const files = await packed(process.cwd());
  const entries = JSON.stringify([manifest.bin, manifest.exports]).match(/(?:bin|lib)\/[^"]+/g);
  const byPlatform = files.filter((file) =>
    /^lib\/workers\/.*\.js$|\/(?:host|embedder|start-worker)\.js$/.test(file),
  );
  const reached = new Set([...entries, ...byPlatform, 'scripts/skip-cuda.js']);
  const packages = new Set<string>();
  for (const file of reached) {
    for (const [, ...found] of readFileSync(file, 'utf8').matchAll(REFERENCE)) {
      const name = found.find(Boolean);
      // Only the app's own build starts Python in a browser.
      if (name.startsWith('#') || name.endsWith('python.worker.js')) continue;
      if (name.startsWith('.')) reached.add(posix.join(posix.dirname(file), name));
      else if (!name.startsWith('node:')) packages.add(/^(?:@[^/]+\/)?[^/]+/.exec(name)[0]);
    }
  }
  expect([...reached]).toContain('lib/src/reflection/tools/harness.py');
  expect([...reached].filter((file) => !files.includes(file))).toEqual([]);
  expect([...packages].sort()).toEqual(
    Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }).sort(),
  );
  expect(files.filter((file) => /\.(?:test|spec)\.|\/(?:testing|fixtures)\//.test(file))).toEqual(
    [],
  );
});

it('packs the built app, though git ignores it, and none of its sources', async () => {
  const [kept, left] = [
    ['dist/assets/runtime.wasm', 'dist/index.html', 'docs/hosting.md'],
    [
      '.prettierrc.json',
      'docs/screenshot.png',
      'e2e/chat.spec.ts',
      'src/ui/main.ts',
      'second-thought.tgz',
    ],
  ];
  const files = Object.fromEntries([...kept, ...left].map((file) => [file, Buffer.of()]));
  const rules = ['.gitignore', 'package.json'].map((file) => [file, readFileSync(file)]);
  const folder = folderOf({ ...files, ...Object.fromEntries(rules) });
  expect((await packed(folder)).sort()).toEqual([...kept, 'package.json']);
});

it("skips onnxruntime-node's download once, unless it was asked for, and leaves no trace", () => {
  const real = JSON.parse(readFileSync('node_modules/onnxruntime-node/package.json', 'utf8'));
  expect(real.scripts.postinstall).toBe('node ./script/install');
  expect(existsSync('node_modules/onnxruntime-node/script/install.js')).toBe(true);

  const folder = folderOf({
    'skip-cuda.mjs': readFileSync('scripts/skip-cuda.js'),
    'node_modules/@huggingface/transformers/index.js': Buffer.of(),
    'node_modules/onnxruntime-node/package.json': Buffer.from('{}'),
    'node_modules/onnxruntime-node/script/install.js': Buffer.from('console.log("download")'),
  });
  const cwd = join(folder, 'node_modules/onnxruntime-node');
  const install = (env) => {
    spawnSync(process.execPath, [join(folder, 'skip-cuda.mjs')]);
    const { status, stdout } = spawnSync(process.execPath, ['./script/install'], { cwd, env });
    return [status, String(stdout), readdirSync(join(cwd, 'script'))];
  };
  expect(install({})).toEqual([0, '', ['install.js']]);
  expect(install({ ONNXRUNTIME_NODE_INSTALL: 'cuda12' })).toEqual([
    0,
    'download\n',
    ['install.js'],
  ]);
});
