import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { loadPyodide } from 'pyodide';
import createModule from 'pyodide/pyodide.asm.mjs';
import { register } from 'tsx/esm/api';

// This file is JavaScript because a thread does not inherit the loader that reads TypeScript.
register();
const { createPythonEngine } = await import('../src/reflection/tools/python-engine.ts');
const harness = readFileSync(
  new URL('../src/reflection/tools/harness.py', import.meta.url),
  'utf8',
);
expose(createPythonEngine({ loadPyodide, createModule, harness }), nodeEndpoint(parentPort));
