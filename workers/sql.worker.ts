import { expose } from 'comlink';
import initSqlJs from 'sql.js';
import wasmUrl from 'sql.js/dist/sql-wasm-browser.wasm?url';
import { createSqlEngine } from '../src/reflection/tools/sql-engine.ts';

expose(createSqlEngine(initSqlJs({ locateFile: () => wasmUrl })));
