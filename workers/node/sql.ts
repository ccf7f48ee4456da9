import { parentPort } from 'node:worker_threads';
import initSqlJs from 'sql.js';
import { serve } from '../../src/engine/hosts/spawn.ts';
import { createSqlEngine } from '../../src/reflection/tools/sql-engine.ts';

serve(createSqlEngine(initSqlJs()), parentPort);
