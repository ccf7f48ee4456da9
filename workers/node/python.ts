import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parentPort } from 'node:worker_threads';
import { pathToFileURL } from 'node:url';
import { loadPyodide } from 'pyodide';
import { serve } from '../../src/engine/hosts/spawn.ts';
import { createPythonEngine } from '../../src/reflection/tools/python-engine.ts';

// This module of Pyodide has no types, so it is imported by its path.
const runtime = createRequire(import.meta.url).resolve('pyodide/pyodide.asm.mjs');
const { default: createModule } = await import(pathToFileURL(runtime).href);
const harness = readFileSync(
  new URL('../../src/reflection/tools/harness.py', import.meta.url),
  'utf8',
);

serve(createPythonEngine({ loadPyodide, createModule, harness }), parentPort);
