import { helpForever, type Seat } from '../src/engine/backends/wasm/kernels.ts';

addEventListener('message', ({ data }: MessageEvent<Seat>) => helpForever(data));
