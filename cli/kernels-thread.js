import { workerData } from 'node:worker_threads';
import { helpForever } from '../src/engine/backends/wasm/helper.js';

helpForever(workerData);
