import { helpForever } from '../src/engine/backends/wasm/helper.js';
import type { ThreadInit } from '../src/engine/backends/wasm/kernels.ts';

addEventListener('message', ({ data }: MessageEvent<ThreadInit>) => helpForever(data));
