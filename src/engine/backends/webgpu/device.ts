import { briefly, Fault } from '../../fault.ts';

// The values of GPUBufferUsage, GPUMapMode and GPUShaderStage, which TypeScript does not declare.
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [0x1, 0x4, 0x8, 0x40, 0x80];
const COMPUTE = 0x4;
// Shaders count bytes in 32 bits.
const MAX_ADDRESSED_BYTES = 2 ** 31;

const POLL_MS = 3;

const DECLARATION = /var<(uniform|storage, read|storage, read_write)> (\w+)/g;
const PARAMS = /struct Params \{([^}]*)\}/;
const FIELD = /(\w+): (\w+)/g;
const BINDING_TYPES: Record<string, GPUBufferBindingType> = {
  uniform: 'uniform',
  'storage, read': 'read-only-storage',
  'storage, read_write': 'storage',
};

/** Buffers, by their names in a shader. A shader binds only those that it declares. */
export type Buffers = Record<string, GPUBuffer | undefined>;

/** Values, by the names of the fields of a shader's `struct Params`. An array fills a vec4. */
export type Params = Record<string, number | boolean | number[] | undefined>;

/** A part of a buffer. */
export interface Span {
  buffer: GPUBuffer;
  offset?: number;
  bytes: number;
}

export interface Kernel {
  pipeline: GPUComputePipeline;
  encode(params: Params): Uint32Array;
  bind(buffers: Buffers): GPUBindGroup;
}

/** A device, with the few ways in which we use it. */
export class Gpu {
  readonly device: GPUDevice;
  /** The largest buffer that a shader can be given. */
  readonly maxBytes: number;
  private readonly kernels = new Map<string, Promise<Kernel>>();
  private readonly buffers = new Set<GPUBuffer>();
  /** Readable buffers that no read is using. */
  private readonly readables: GPUBuffer[] = [];

  constructor(device: GPUDevice) {
    this.device = device;
    const { maxBufferSize, maxStorageBufferBindingSize } = device.limits;
    this.maxBytes = Math.min(maxBufferSize, maxStorageBufferBindingSize, MAX_ADDRESSED_BYTES);
  }

  buffer(bytes: number, usage = STORAGE | UNIFORM | COPY_SRC | COPY_DST): GPUBuffer {
    if (bytes > this.maxBytes) {
      throw tooLarge(`it needs a buffer of ${bytes} bytes, and the limit is ${this.maxBytes}`);
    }
    const size = Math.max(1, Math.ceil(bytes / 16)) * 16;
    const buffer = this.device.createBuffer({ size, usage });
    this.buffers.add(buffer);
    return buffer;
  }

  free(buffer: GPUBuffer): void {
    this.buffers.delete(buffer);
    buffer.destroy();
  }

  /** Frees every buffer that was made here. The device is its owner's to destroy. */
  dispose(): void {
    for (const buffer of this.buffers) this.free(buffer);
  }

  upload(values: Uint32Array): GPUBuffer {
    const buffer = this.buffer(values.byteLength);
    this.device.queue.writeBuffer(buffer, 0, values);
    return buffer;
  }

  submit(record: (encoder: GPUCommandEncoder) => void): void {
    const encoder = this.device.createCommandEncoder();
    record(encoder);
    this.device.queue.submit([encoder.finish()]);
  }

  /** Submits `work`, and reads some spans as it leaves them, one after another. Reads may overlap. */
  async read(spans: Span[], work?: (encoder: GPUCommandEncoder) => void): Promise<ArrayBuffer> {
    const total = spans.reduce((sum, { bytes }) => sum + bytes, 0);
    const size = 2 ** Math.ceil(Math.log2(Math.max(total, 1024)));
    const spare = this.readables.findIndex((buffer) => buffer.size === size);
    const [readable] =
      spare < 0 ? [this.buffer(size, MAP_READ | COPY_DST)] : this.readables.splice(spare, 1);
    this.submit((encoder) => {
      work?.(encoder);
      let at = 0;
      for (const { buffer, offset = 0, bytes } of spans) {
        encoder.copyBufferToBuffer(buffer, offset, readable, at, bytes);
        at += bytes;
      }
    });
    await this.polling(readable.mapAsync(MAP_READ, 0, total));
    const copy = readable.getMappedRange(0, total).slice(0);
    readable.unmap();
    this.readables.push(readable);
    return copy;
  }

  /** Waits for all that has been submitted. */
  finish(): Promise<void> {
    return this.polling(this.device.queue.onSubmittedWorkDone());
  }

  /** Compiles each text once. Its buffers are numbered here, in the order of their declarations. */
  kernel(wgsl: string): Promise<Kernel> {
    if (!this.kernels.has(wgsl)) this.kernels.set(wgsl, this.compile(wgsl));
    return this.kernels.get(wgsl)!;
  }

  /** WebGPU skips invalid work and reports it later. This waits for that report, and throws it. */
  async checked<T>(work: () => T | Promise<T>): Promise<T> {
    const { device } = this;
    device.pushErrorScope('validation');
    device.pushErrorScope('out-of-memory');
    // The work is called in a promise, so that the scopes are closed even where it throws.
    const result = new Promise<T>((resolve) => resolve(work()));
    const [[memory, other]] = await Promise.all([
      Promise.all([device.popErrorScope(), device.popErrorScope()]),
      result.catch(() => {}),
    ]);
    if (memory) throw tooLarge(briefly(memory.message));
    if (other) throw new Error(briefly(other.message));
    return result;
  }

  /** Firefox notices finished work only at a submit, or from a 100 ms timer (its bug 1870699). */
  private polling(work: Promise<void>): Promise<void> {
    const timer = setInterval(() => this.device.queue.submit([]), POLL_MS);
    return work.finally(() => clearInterval(timer));
  }

  private async compile(wgsl: string): Promise<Kernel> {
    const { device } = this;
    const names: string[] = [];
    const entries: GPUBindGroupLayoutEntry[] = [];
    const code = wgsl.replace(DECLARATION, (declaration, space: string, name: string) => {
      const binding = names.push(name) - 1;
      entries.push({ binding, visibility: COMPUTE, buffer: { type: BINDING_TYPES[space] } });
      return `@group(0) @binding(${binding}) ${declaration}`;
    });
    const layout = device.createBindGroupLayout({ entries });
    const module = await this.checked(() => device.createShaderModule({ code }));
    const pipeline = await device.createComputePipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module },
    });
    const bind = (buffers: Buffers): GPUBindGroup =>
      device.createBindGroup({
        layout,
        entries: names.map((name, binding) => ({ binding, resource: { buffer: buffers[name]! } })),
      });
    return { pipeline, bind, encode: paramsEncoder(wgsl) };
  }
}

/** Fields are u32, f32, vec4u or vec4f, with the vectors first so that none needs padding. */
function paramsEncoder(wgsl: string): Kernel['encode'] {
  const fields = [...(PARAMS.exec(wgsl)?.[1] ?? '').matchAll(FIELD)];
  return (params) =>
    Uint32Array.from(
      fields.flatMap(([, name, type]) => {
        const given = [params[name]].flat();
        const length = type.startsWith('vec4') ? 4 : 1;
        const values = Array.from({ length }, (_, lane) => Number(given[lane] ?? 0));
        return type.includes('f') ? [...bitsOf(values)] : values;
      }),
    );
}

export function bitsOf(values: ArrayLike<number>): Uint32Array {
  return new Uint32Array(Float32Array.from(values).buffer);
}

function tooLarge(cause: string): Fault {
  return new Fault(
    'engine-died',
    `This model does not fit in the GPU's memory (${cause}). Close other tabs that use the GPU, choose a smaller model, or run on the CPU.`,
  );
}
