import { helpForever, type Seat } from './engines/kernels/cpu/kernels.ts';

addEventListener('message', ({ data }: MessageEvent<Seat>) => helpForever(data));
