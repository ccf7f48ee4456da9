import { serve } from '../src/engine/hosts/spawn.ts';
import initSqlJs from 'sql.js';
import { createSqlEngine } from '../src/reflection/tools/sql-engine.ts';

const wasm = new URL('sql.js/dist/sql-wasm-browser.wasm', import.meta.url);

serve(createSqlEngine(initSqlJs({ locateFile: () => wasm.href })));
