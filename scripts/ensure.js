// Brings a checkout up to date: `install` for the packages and the CPU's kernels, `build` for the app.
// It runs before any package is there, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const STEPS = {
  packages: {
    message: 'Installing packages…',
    output: 'node_modules/.package-lock.json',
    inputs: ['package-lock.json'],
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

function lastChange(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...inside.map((name) => lastChange(join(path, name))));
}

const names = process.argv
  .slice(2)
  .flatMap((name) => (name === 'install' ? ['packages', 'kernels'] : name));
for (const name of names) {
  const { message, output, inputs, command } = STEPS[name];
  if (lastChange(output) >= Math.max(...inputs.map(lastChange))) continue;
  console.error(message);
  // Standard output is kept for the result of the command that follows.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
