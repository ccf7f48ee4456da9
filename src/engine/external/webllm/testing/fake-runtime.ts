import { MLC_CONTEXT_LENGTH } from '../builds.ts';

/** Smaller than our own chunk and no divisor of it, so that WebLLM has to cut ours again. */
const PREFILL_CHUNK = 100;
/** The tiny vocabulary, rounded up. */
export const PADDED_VOCABULARY = 320;

/** What the GPU was asked to do: a number of tokens for each pass, or to empty the cache. */
export type LogitsSource = (ids: number[]) => Promise<Float32Array>;
export type Work = (number | 'reset')[];

/**
 * Stands in for a model library and its GPU, beneath WebLLM's own JavaScript. As on a GPU, nothing
 * is computed until `sync`, and only the last position's logits come back.
 */
export function fakeRuntime(Instance, weights: LogitsSource, work: Work) {
  const queue: (() => unknown)[] = [];
  let cached: number[] = [];
  let reserved = 0;
  let isBusy = false;
  const disposable = (value) => Object.assign(value, { dispose() {} });

  function enqueue(command: () => unknown) {
    if (isBusy) throw new Error('Two calls overlapped');
    queue.push(command);
  }

  function tensor(shape: number[], cell = { data: [] as ArrayLike<number> }) {
    const self = disposable({
      shape,
      cell,
      view: (other) => tensor(other, cell),
      toArray: () => Float32Array.from(cell.data),
      copyFrom(source) {
        const size = shape.reduce((product, side) => product * side);
        if (!source.cell && source.length !== size) throw new Error('Size and shape mismatch');
        const copy = source.cell ? null : source.slice();
        enqueue(() => (cell.data = copy ?? source.cell.data));
        return self;
      },
    });
    return self;
  }

  function computed(shape: number[], compute: () => Promise<ArrayLike<number>> | number[]) {
    const result = tensor(shape);
    enqueue(async () => (result.cell.data = await compute()));
    return result;
  }

  function forward(embeddings) {
    work.push(embeddings.shape[1]);
    const logits = computed([1, 1, PADDED_VOCABULARY], async () => {
      const ids = (cached = [...cached, ...embeddings.cell.data]);
      // Rows that stand for no token hold whatever training left there.
      const padded = new Float32Array(PADDED_VOCABULARY).fill(50);
      padded.set(await weights(ids));
      return padded;
    });
    return { get: () => logits };
  }

  const functions = {
    _metadata: () => JSON.stringify({ params: [], prefill_chunk_size: PREFILL_CHUNK }),
    embed: (ids) => tensor([ids.shape[0], 1], ids.cell),
    prefill: forward,
    decode: forward,
    create_tir_paged_kv_cache: () => disposable({}),
    softmax_with_temperature: (logits) => logits,
    argsort_probs: (values) => ({ get: () => values }),
    sample_with_top_p: ({ cell }) => computed([1], () => [cell.data.some(Number.isNaN) ? -1 : 0]),
    'vm.builtin.kv_state_clear'() {
      work.push('reset');
      reserved = 0;
      enqueue(() => (cached = []));
    },
    'vm.builtin.kv_state_begin_forward'(_cache, _sequences, [count]) {
      if ((reserved += count) > MLC_CONTEXT_LENGTH) throw new Error('The KV cache is full');
    },
  };
  const getFunction = (name) => disposable((...inputs) => functions[name]?.(...inputs));
  const device = {
    async sync() {
      isBusy = true;
      try {
        for (const command of queue.splice(0)) await command();
      } finally {
        isBusy = false;
      }
    },
  };
  const nothing = () => {};

  // From the real class come the methods that read the weights out of the caches.
  return Object.assign(Object.create(Instance.prototype), {
    env: { logger: nothing },
    initProgressCallback: [],
    initWebGPU: nothing,
    asyncLoadWebGPUPipelines: nothing,
    beginScope: nothing,
    endScope: nothing,
    dispose: nothing,
    attachToCurrentScope: (value) => value,
    detachFromCurrentScope: (value) => value,
    makeShapeTuple: (shape) => shape,
    webgpu: () => device,
    cpu: () => ({}),
    empty: (shape) => tensor(shape),
    uniform: (shape) => tensor(shape),
    getGlobalFunc: getFunction,
    getParamsFromCacheByName: () => disposable({}),
    createVirtualMachine: () => disposable({ getFunction, getInternalModule: nothing }),
  });
}
