// Compiles the CPU kernels from AssemblyScript, for the build and for tests.
import { fileURLToPath } from 'node:url';

const ENTRY = fileURLToPath(
  new URL('../src/engine/backends/wasm/assembly/index.ts', import.meta.url),
);
const OPTIONS = [
  ...['-O3', '--noAssert', '--runtime', 'stub', '--use', 'abort='],
  ...['--importMemory', '--noExportMemory', '--sharedMemory', '--maximumMemory', '65536'],
];
const MODULE = 'virtual:kernels';

/** Relaxed SIMD has a fused multiply-add, but not every browser has it. */
export async function compileKernels(isRelaxed) {
  const { main } = await import('assemblyscript/asc');
  const features = ['simd', 'threads', ...(isRelaxed ? ['relaxed-simd'] : [])].join();
  let binary;
  const { error, stderr } = await main(
    [ENTRY, ...OPTIONS, '--enable', features, '--outFile', 'kernels.wasm'],
    { writeFile: (name, contents) => void (binary = contents) },
  );
  if (error) throw new Error(`The kernels do not compile.\n${stderr}`);
  return binary;
}

/** Offers both builds as bytes, since they take a few kilobytes. */
export function kernels() {
  return {
    name: 'kernels',
    resolveId: (id) => (id === MODULE ? `\0${id}` : null),
    async load(id) {
      if (id !== `\0${MODULE}`) return null;
      const [relaxed, plain] = [await compileKernels(true), await compileKernels(false)];
      return `export const relaxed = new Uint8Array([${relaxed}]), plain = new Uint8Array([${plain}]);`;
    },
  };
}
