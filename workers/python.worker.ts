import { serve } from '../src/engine/hosts/spawn.ts';
import lockFileContents from 'pyodide/pyodide-lock.json?raw';
import runtimeUrl from 'pyodide/pyodide.asm.mjs?url';
import wasmUrl from 'pyodide/pyodide.asm.wasm?url';
import loaderUrl from 'pyodide/pyodide.mjs?url';
import libraryUrl from 'pyodide/python_stdlib.zip?url';
import { createPythonEngine, type PythonParts } from '../src/reflection/tools/python-engine.ts';
import harness from '../src/reflection/tools/harness.py?raw';

async function download(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}.`);
  return response;
}

async function gather(): Promise<PythonParts> {
  // The two scripts stay out of the bundle, because they import Node's modules when in Node.
  const [loader, runtime, wasm, library] = await Promise.all([
    import(/* @vite-ignore */ loaderUrl) as Promise<typeof import('pyodide')>,
    import(/* @vite-ignore */ runtimeUrl),
    download(wasmUrl),
    download(libraryUrl),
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
