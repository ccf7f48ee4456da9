import { countParameters } from '../../convert/architecture.ts';
import { choose, type Choice, type Scans } from '../../runtime/choice.ts';
import { PAGE_TOKENS, type Backend, type BackendPlan, type PassRow } from '../backend.ts';
import { Heap } from './heap.ts';
import { FINISH, instantiate, type Kernels, type Seat } from './kernels.ts';
import { packModel, type PackedModel } from './model.ts';
import { padded, unpackOutput, type Packed } from './pack.ts';
import { SCAN_MARGIN, simdScans } from './scans.ts';

export interface CpuPlatform {
  module: WebAssembly.Module;
  threads: number;
  /** Starts a thread that calls `helpForever`. */
  startHelper(seat: Seat): void;
}

/** One row of activations for each token of a pass. */
interface Rows {
  address: number;
  stride: number;
}

// The pages of a batch and of the background batch that waits for it, and a pass's activations.
const BYTES_BESIDE_WEIGHTS = 1.25 * 2 ** 30;

export async function createCpuBackend(
  { module, threads, startHelper }: CpuPlatform,
  plan: BackendPlan,
): Promise<Backend> {
  const heap = new Heap(4 * countParameters(plan.weights.shape) + BYTES_BESIDE_WEIGHTS);
  const kernels = instantiate(module, heap.memory);
  heap.allocate(kernels.HEAP.value);
  const roomForScores = (): number => heap.allocate(4 * (plan.contextLength + 2 * PAGE_TOKENS));
  kernels.join(roomForScores(), threads);
  for (let helper = 1; helper < threads; helper++) {
    startHelper({ module, memory: heap.memory, scores: roomForScores(), threads });
  }
  return new CpuBackend(kernels, heap, await packModel(heap, plan.weights), plan);
}

/** The forward pass in WebAssembly SIMD. The weights, the cache and the logits never leave its heap. */
class CpuBackend implements Backend {
  private readonly kernels: Kernels;
  private readonly heap: Heap;
  private readonly model: PackedModel;
  private readonly plan: BackendPlan;
  private readonly scans: Scans;
  private readonly rows: Record<
    'hidden' | 'normed' | 'projected' | 'attended' | 'gated' | 'logits',
    Rows
  >;
  private readonly places: number;
  private readonly pageLists: Rows;
  private readonly pageBytes: number;
  private readonly pages: number[] = [];

  constructor(kernels: Kernels, heap: Heap, model: PackedModel, plan: BackendPlan) {
    this.kernels = kernels;
    this.heap = heap;
    this.model = model;
    this.plan = plan;
    this.scans = simdScans(kernels, heap);
    const { layers, hidden, intermediate, heads, kvHeads, headSize, vocabulary, normEpsilon } =
      plan.weights.shape;
    const rowsOf = (width: number): Rows => {
      const stride = padded(width);
      // A tile reads four rows, however many are in use.
      return { address: heap.allocate(4 * stride * (plan.passTokens + 3)), stride };
    };
    this.rows = {
      hidden: rowsOf(hidden),
      normed: rowsOf(hidden),
      projected: rowsOf((heads + 2 * kvHeads) * headSize),
      attended: rowsOf(heads * headSize),
      gated: rowsOf(intermediate),
      logits: rowsOf(vocabulary + SCAN_MARGIN),
    };
    this.places = heap.allocate(8 * plan.passTokens);
    this.pageLists = rowsOf(Math.ceil(plan.contextLength / PAGE_TOKENS));
    this.pageBytes = 4 * 2 * layers * kvHeads * headSize * PAGE_TOKENS;
    const { projected, attended } = this.rows;
    kernels.prepareAttention(
      heads,
      kvHeads,
      headSize,
      normEpsilon,
      model.cos,
      model.sin,
      this.places,
      projected.address,
      projected.stride,
      attended.address,
      attended.stride,
    );
  }

  async run(rows: PassRow[]): Promise<Choice[][]> {
    const { hidden, normed, projected, attended, gated, logits } = this.rows;
    const { tokens, drawn } = this.enter(rows);
    for (const [index, layer] of this.model.layers.entries()) {
      this.normalise(tokens, layer.attentionNorm);
      this.multiply(layer.queryKeyValue, normed, projected, tokens, FINISH.store);
      this.kernels.attendLayer(index, tokens.length, layer.queryNorm, layer.keyNorm);
      this.multiply(layer.output, attended, hidden, tokens, FINISH.add);
      this.normalise(tokens, layer.feedNorm);
      this.multiply(layer.gateUp, normed, gated, tokens, FINISH.gate);
      this.multiply(layer.down, gated, hidden, tokens, FINISH.add);
    }
    this.normalise(drawn, this.model.norm);
    if (drawn.length > 0) this.multiply(this.model.head, normed, logits, drawn, FINISH.store);

    let next = 0;
    const nextLogits = (): Float32Array =>
      this.heap.floats(addressOf(logits, next++), this.plan.vocabulary);
    return rows.map(({ draws }) => draws.map((draw) => choose(nextLogits(), draw, this.scans)));
  }

  reserve(count: number): void {
    while (this.pages.length < count) this.pages.push(this.heap.allocate(this.pageBytes));
  }

  copyPage(from: number, to: number): void {
    const wordsOf = (page: number): Uint32Array =>
      this.heap.words(this.pages[page], this.pageBytes / 4);
    wordsOf(to).set(wordsOf(from));
  }

  /** Gives each token a row of activations. Returns those rows, and the ones that have a draw. */
  private enter(rows: PassRow[]): { tokens: number[]; drawn: number[] } {
    const tokens: number[] = [];
    const drawn: number[] = [];
    rows.forEach(({ ids, start, pages, draws }, row) => {
      const pageList = addressOf(this.pageLists, row);
      this.heap.words(pageList, pages.length).set(pages.map((page) => this.pages[page]));
      ids.forEach((id, offset) => {
        const token = tokens.push(tokens.length) - 1;
        this.heap.words(this.places + 8 * token, 2).set([start + offset, pageList]);
        this.embed(id, token);
        if (offset >= ids.length - draws.length) drawn.push(token);
      });
    });
    return { tokens, drawn };
  }

  private embed(id: number, token: number): void {
    const { hidden } = this.rows;
    const { embeddings, head } = this.model;
    const width = this.plan.weights.shape.hidden;
    const row = this.heap.floats(addressOf(hidden, token), hidden.stride).fill(0);
    if (embeddings) row.set(embeddings.subarray(id * width, (id + 1) * width));
    else unpackOutput(this.heap, head, id, row);
  }

  /** These hidden rows become the first normed ones. */
  private normalise(tokens: number[], scale: number): void {
    const { hidden, normed } = this.rows;
    const { hidden: width, normEpsilon } = this.plan.weights.shape;
    tokens.forEach((token, row) => {
      const [from, to] = [addressOf(hidden, token), addressOf(normed, row)];
      this.kernels.normalise(from, to, scale, width, hidden.stride, normEpsilon);
    });
  }

  private multiply(packed: Packed, from: Rows, to: Rows, tokens: number[], finish: number): void {
    const { weights, weightBytes, bias, inputs, groups } = packed;
    this.kernels.multiply(
      weights,
      weightBytes,
      bias,
      inputs,
      groups,
      from.address,
      to.address,
      to.stride,
      tokens.length,
      finish,
    );
  }
}

function addressOf({ address, stride }: Rows, row: number): number {
  return address + 4 * stride * row;
}
