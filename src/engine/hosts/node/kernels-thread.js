import { workerData } from 'node:worker_threads';
import { helpForever } from '../../backends/wasm/helper.js';

helpForever(workerData);
