import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import initSqlJs from 'sql.js';
import { register } from 'tsx/esm/api';

// This file is JavaScript because a thread does not inherit the loader that reads TypeScript.
register();
const { createSqlEngine } = await import('../src/reflection/tools/sql-engine.ts');
expose(createSqlEngine(initSqlJs()), nodeEndpoint(parentPort));
