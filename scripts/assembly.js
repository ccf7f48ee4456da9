// Compiles the CPU kernels from AssemblyScript into binaries.js, which the page and Node both import.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { main } from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';

const FOLDER = 'src/engine/backends/wasm';
const COMMON = [
  '-O3',
  '--noAssert',
  '--runtime',
  'stub',
  '--use',
  'abort=',
  '--disableWarning',
  '201',
];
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
  quantiser: [`${FOLDER}/assembly/quantiser.ts`, '--enable', 'simd', '--use', 'HAS_DOT=0'],
};

/**
 * Three comments are pragmas, since AssemblyScript has no constant generics.
 * - `@inline` is its decorator, which Prettier cannot parse on a function. Only one with loops needs it.
 * - `@unroll` writes out a counted loop, with its index as a constant in each copy.
 * - `@specialise A, B` compiles a function once for each of those formats, as its first parameter.
 */
function applyPragmas(source) {
  const loop = /^( *)\/\/ @unroll\n *for \(let (\w+) = 0; \2 < (\d+); \2\+\+\) \{\n([^]*?)^\1\}/gm;
  const generic =
    /^\/\/ @specialise (.+)\n((?:export )?function (\w+)\(\s*(\w+): i32,([^)]*)\): void \{)([^]*?)^\}/gm;
  return `import * as formats from './formats';\n${source}`
    .replaceAll('// @inline', '@inline')
    .replace(loop, (_all, indent, index, count, body) =>
      Array.from(
        { length: count },
        (_, at) => `${indent}{ const ${index} = ${at};\n${body}${indent}}`,
      ).join('\n'),
    )
    .replace(generic, (_all, list, head, name, first, rest, body) => {
      const values = list.split(', ');
      const given = rest.replace(/: \w+/g, '');
      const calls = values.map(
        (value) => `if (${first} === formats.${value}) ${name}${value}(${given});`,
      );
      const copies = values.map(
        (value) =>
          `function ${name}${value}(${rest}): void { const ${first} = formats.${value};${body}}`,
      );
      return [`${head} ${calls.join(' else ')} }`, ...copies].join('\n');
    });
}

/**
 * Inlines every function that has no loop, and folds what a format makes constant. AssemblyScript's
 * own inlining, and the optimiser on the dead code that it leaves, take many times longer.
 */
function inlineHelpers(module) {
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setFlexibleInlineMaxSize(10_000);
  binaryen.setOneCallerInlineMaxSize(0);
  binaryen.setAllowInliningFunctionsWithLoops(false);
  module.runPasses(['inlining-optimizing', 'inlining-optimizing']);
}

async function compile(options) {
  let binary;
  const { error, stderr } = await main([...options, ...COMMON, '--outFile', 'out.wasm'], {
    readFile: (name, base) =>
      name.endsWith('.ts') ? applyPragmas(readFileSync(resolve(base, name), 'utf8')) : null,
    transforms: [{ afterCompile: inlineHelpers }],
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
