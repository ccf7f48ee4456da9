import { serve } from '../src/engine/hosts/spawn.ts';
import { createPythonEngine, type PythonParts } from '../src/reflection/tools/python-engine.ts';

// The library ships this worker, so its files are named in the way that any bundler knows.
const FILES = {
  loader: new URL('pyodide/pyodide.mjs', import.meta.url),
  runtime: new URL('pyodide/pyodide.asm.mjs', import.meta.url),
  wasm: new URL('pyodide/pyodide.asm.wasm', import.meta.url),
  library: new URL('pyodide/python_stdlib.zip', import.meta.url),
  lock: new URL('pyodide/pyodide-lock.json', import.meta.url),
  harness: new URL('../src/reflection/tools/harness.py', import.meta.url),
};

async function download(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}.`);
  return response;
}

async function gather(): Promise<PythonParts> {
  // The two scripts stay out of the bundle, because they import Node's modules when in Node.
  const [loader, runtime, wasm, library, lockFileContents, harness] = await Promise.all([
    import(/* @vite-ignore */ FILES.loader.href) as Promise<typeof import('pyodide')>,
    import(/* @vite-ignore */ FILES.runtime.href),
    download(FILES.wasm),
    download(FILES.library),
    download(FILES.lock).then((response) => response.text()),
    download(FILES.harness).then((response) => response.text()),
  ]).catch((cause: unknown) => {
    throw new Error('Its files did not load. Reload the page while you are online.', { cause });
  });
  // Pyodide asks for these two by fixed names, which a build changes, and hangs if one fails.
  self.fetch = async (url) => (String(url).endsWith('.wasm') ? wasm : library);
  return {
    loadPyodide: (options) => loader.loadPyodide({ ...options, indexURL: './', lockFileContents }),
    createModule: runtime.default,
    harness,
  };
}

serve(createPythonEngine(gather()));
