// How fast a GPU can read its own memory, which is the limit for decoding.
import { range } from '../../runtime/decoder.ts';
import { Gpu } from './device.ts';
import { VECTOR_BYTES } from './shaders/formats.ts';
import { unrolled } from './shaders/rows.ts';

// Together these are larger than any GPU's cache, and each is within WebGPU's default limit.
const BUFFERS = 3;
const BUFFER_BYTES = 2 ** 27;
const THREADS = 256;
const LOADS = 8;
const MIN_TIMED_MS = 100;
const TRIES = 3;

function shaderOf(access: string, body: string): string {
  return /* wgsl */ `
var<storage, ${access}> data: array<vec4u>;
var<storage, read_write> sink: array<vec4u>;

@compute @workgroup_size(${THREADS})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = group.x * ${THREADS * LOADS} + thread;
  ${body}
}`;
}

// A GPU may compress zeros, so the buffers are filled with noise.
const FILL = shaderOf(
  'read_write',
  unrolled(
    LOADS,
    (load) => `data[first + ${load * THREADS}] = (first + vec4u(1, 2, 3, ${load})) * 0x9e3779b1;`,
  ),
);
// The store all but never happens. It keeps the compiler from dropping the loads.
const READ = shaderOf(
  'read',
  `let sum = ${range(0, LOADS)
    .map((load) => `data[first + ${load * THREADS}]`)
    .join(' + ')};
  if (all(sum == vec4u(1))) { sink[0] = sum; }`,
);

/** Returns bytes a second, at the best of a few tries. */
export async function measureBandwidth(device: GPUDevice): Promise<number> {
  const gpu = new Gpu(device);
  try {
    const [sink, ...buffers] = await gpu.checked(() => [
      gpu.buffer(VECTOR_BYTES),
      ...range(0, BUFFERS).map(() => gpu.buffer(BUFFER_BYTES)),
    ]);
    const time = async (shader: string, repeats: number): Promise<number> => {
      const { pipeline, bind } = await gpu.kernel(shader);
      return gpu.checked(async () => {
        const groups = buffers.map((data) => bind({ data, sink }));
        const began = performance.now();
        gpu.submit((encoder) => {
          const pass = encoder.beginComputePass();
          pass.setPipeline(pipeline);
          for (const at of range(0, repeats * BUFFERS)) {
            pass.setBindGroup(0, groups[at % BUFFERS]);
            pass.dispatchWorkgroups(BUFFER_BYTES / VECTOR_BYTES / THREADS / LOADS);
          }
          pass.end();
        });
        await gpu.finish();
        return (performance.now() - began) / repeats;
      });
    };
    await time(FILL, 1);
    let best = await time(READ, 1);
    for (let turn = 0; turn < TRIES; turn++) {
      best = Math.min(best, await time(READ, Math.ceil(MIN_TIMED_MS / Math.max(best, 0.1))));
    }
    return (1000 * BUFFERS * BUFFER_BYTES) / best;
  } finally {
    gpu.dispose();
  }
}
