// Brings a checkout up to date: `install` for the packages, the CPU's kernels and the compiled
// library and command line, and `build` for the app. It runs before any package is there, so it uses Node alone.
import '../bin/check-node.js';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const STEPS = {
  packages: {
    message: 'Installing packages…',
    output: 'node_modules/.package-lock.json',
    inputs: ['package-lock.json'],
    // Under a Node that the bundler does not support, npm silently leaves out its native part.
    isBroken: () => !namesIn('node_modules/@rolldown').some((name) => name.startsWith('binding-')),
    // As `prepare` of a global install from git, this inherits --global. No dependency needs its
    // install script, and that of onnxruntime-node fetches CUDA libraries that we never load.
    command:
      'npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error',
  },
  kernels: {
    message: 'Compiling the kernels…',
    output: 'src/engine/backends/wasm/binaries.js',
    inputs: ['scripts/assembly.js', 'src/engine/backends/wasm/assembly'],
    command: 'node scripts/assembly.js',
  },
  compile: {
    message: 'Compiling the library…',
    output: 'lib/package.json',
    inputs: [
      'package.json',
      'scripts/compile.js',
      'tsconfig.lib.json',
      'cli',
      'workers',
      ...namesIn('src')
        .filter((name) => name !== 'store' && name !== 'ui')
        .map((name) => `src/${name}`),
    ],
    command: 'node scripts/compile.js',
  },
  build: {
    message: 'Building the app…',
    output: 'dist/sw.js',
    inputs: [
      'package-lock.json',
      'index.html',
      'vite.config.ts',
      'public',
      'scripts',
      'src',
      'workers',
    ],
    command: 'npm run -s build -- --logLevel warn',
  },
};

function namesIn(folder) {
  return existsSync(folder) ? readdirSync(folder) : [];
}

function lastChange(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...inside.map((name) => lastChange(join(path, name))));
}

const names = process.argv
  .slice(2)
  .flatMap((name) => (name === 'install' ? ['packages', 'kernels', 'compile'] : name));
for (const name of names) {
  const { message, output, inputs, isBroken, command } = STEPS[name];
  if (lastChange(output) >= Math.max(...inputs.map(lastChange)) && !isBroken?.()) continue;
  console.error(message);
  // Standard output is kept for the result of the command that follows.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
