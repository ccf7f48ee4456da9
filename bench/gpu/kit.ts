// Packs the benchmark with Node and Dawn, for a Linux machine that has only a Vulkan driver.
import { createReadStream, createWriteStream } from 'node:fs';
import { copyFile, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { createGzip } from 'node:zlib';
import { sum } from 'simple-statistics';
import { build } from 'vite';
import { badInput } from '../../src/engine/fault.ts';

const DAWN = new URL('../../node_modules/webgpu/', import.meta.url);
// A smaller program keeps its engine in a shared library, which would not travel with it.
const MIN_NODE_BYTES = 50e6;

const RUN = `#!/bin/sh
# Checks, counts and times Second Thought's GPU kernels. It sends nothing. --help lists its options.
set -e
kit=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for file in node dawn.node; do gzip -dc "$kit/$file.gz" >"$scratch/$file"; done
cp "$kit/bench.mjs" "$kit/webgpu.mjs" "$scratch"
chmod +x "$scratch/node"
"$scratch/node" "$scratch/bench.mjs" "$@"
`;

const DAWN_LOADER = `import { createRequire } from 'node:module';
export const { create } = createRequire(import.meta.url)('./dawn.node');
`;

/** Returns the kit's size in bytes. */
export async function writeKit(folder: string): Promise<number> {
  if (process.platform !== 'linux' || (await stat(process.execPath)).size < MIN_NODE_BYTES) {
    throw badInput(
      'The kit takes along the Node that writes it. Write it on Linux, with a Node from nodejs.org.',
    );
  }
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: ['webgpu'] },
    build: {
      ssr: fileURLToPath(new URL('kit-main.ts', import.meta.url)),
      outDir: folder,
      rolldownOptions: {
        output: {
          entryFileNames: 'bench.mjs',
          codeSplitting: false,
          paths: { webgpu: './webgpu.mjs' },
        },
      },
    },
  });
  const pack = (source: string | URL, name: string): Promise<void> =>
    pipeline(
      createReadStream(source),
      createGzip({ level: 9 }),
      createWriteStream(join(folder, name)),
    );
  await Promise.all([
    pack(process.execPath, 'node.gz'),
    pack(new URL(`dist/linux-${process.arch}/dawn.node`, DAWN), 'dawn.node.gz'),
    copyFile(new URL('LICENSE.md', DAWN), join(folder, 'dawn-LICENSE.md')),
    writeFile(join(folder, 'webgpu.mjs'), DAWN_LOADER),
    writeFile(join(folder, 'run'), RUN, { mode: 0o755 }),
  ]);
  const files = await Promise.all((await readdir(folder)).map((name) => stat(join(folder, name))));
  return sum(files.map(({ size }) => size));
}
