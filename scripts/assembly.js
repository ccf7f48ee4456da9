// Compiles the CPU kernels from AssemblyScript into binaries.js, which the page and Node both import.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { main } from 'assemblyscript/asc';

const FOLDER = 'src/engine/backends/wasm';
const COMMON = ['-O3', '--noAssert', '--runtime', 'stub', '--use', 'abort='];
const SHARED = ['--importMemory', '--noExportMemory', '--sharedMemory', '--maximumMemory', '65536'];

const kernels = (features, hasDot) => [
  `${FOLDER}/assembly/index.ts`,
  ...SHARED,
  ...['--enable', `simd,threads${features}`, '--use', `HAS_DOT=${hasDot}`],
];
const BUILDS = {
  dot: kernels(',relaxed-simd', 1),
  relaxed: kernels(',relaxed-simd', 0),
  plain: kernels('', 0),
  // Without relaxed SIMD, so that every device rounds a checkpoint to the same weights.
  quantiser: [`${FOLDER}/assembly/quantiser.ts`, '--enable', 'simd'],
};

/**
 * Two comments are pragmas. `@inline` is AssemblyScript's decorator, which Prettier cannot parse on
 * a function. `@unroll` writes out a counted loop, with its index as a constant in each copy.
 */
function applyPragmas(source) {
  const loop = /^( *)\/\/ @unroll\n *for \(let (\w+) = 0; \2 < (\d+); \2\+\+\) \{\n([^]*?)^\1\}/gm;
  return source
    .replaceAll('// @inline', '@inline')
    .replace(loop, (_all, _indent, index, count, body) =>
      Array.from({ length: count }, (_, at) => `{ const ${index} = ${at};\n${body}}`).join('\n'),
    );
}

async function compile(options) {
  let binary;
  const { error, stderr } = await main([...options, ...COMMON, '--outFile', 'out.wasm'], {
    readFile: (name, base) =>
      name.endsWith('.ts') ? applyPragmas(readFileSync(resolve(base, name), 'utf8')) : null,
    writeFile: (_name, contents) => void (binary = contents),
  });
  if (error) throw new Error(`The kernels do not compile.\n${stderr}`);
  return Buffer.from(binary).toString('base64');
}

let text = '';
for (const [name, options] of Object.entries(BUILDS)) {
  text += `export const ${name} = '${await compile(options)}';\n`;
}
writeFileSync(`${FOLDER}/binaries.js`, text);
