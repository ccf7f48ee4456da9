// JavaScript, because a thread in Node does not inherit the loader that reads TypeScript.

/**
 * Runs until the thread is ended, or a kernel traps.
 * @param {import('./kernels.ts').ThreadInit} init
 */
export function helpForever({ module, memory, scratch, threads }) {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const kernels = /** @type {import('./kernels.ts').Kernels} */ (/** @type {unknown} */ (exports));
  try {
    kernels.join(scratch, threads);
    for (;;) kernels.help();
  } catch {
    kernels.fail();
  }
}
