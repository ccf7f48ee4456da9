import type { Architecture } from '../../convert/architecture.ts';
import type { BackendPlan, Weights } from '../backend.ts';
import type { Buffers, Gpu } from './device.ts';
import { embeddingSteps, hold, productSteps } from './matrices.ts';
import { paired, quadsIn, THREADS } from './packing.ts';
import { attentionShader, headNormShader, rotateAndCache } from './shaders/attention.ts';
import { ADD_TO_HIDDEN, GATE, STORE, type Product } from './shaders/matrix.ts';
import { Step } from './step.ts';

/** The dispatches of a forward pass. */
export interface Network {
  embed: Step[];
  /** Those of `cached` are yet to be bound, to the layer's `cache`. */
  layers: { cached: Step[]; rest: Step[] }[];
  head: Step[];
}

type Place = (index: number) => number;
/** A tensor's name, and where its outputs go among those that it is fused with. */
type Placed = [name: string, place: Place];

const IN_PLACE: Place = (index) => index;

/** Puts a model's weights on the GPU, one fused matrix at a time, and compiles its kernels. */
export class NetworkBuilder {
  private readonly gpu: Gpu;
  private readonly plan: BackendPlan;
  private readonly weights: Weights;
  private readonly shape: Architecture;
  private readonly norm: Product['norm'];
  /** What passes between dispatches. Each row is padded with zeros to whole quads. */
  private readonly buffers: Buffers;

  constructor(gpu: Gpu, plan: BackendPlan, agenda: GPUBuffer) {
    this.gpu = gpu;
    this.plan = plan;
    this.weights = plan.weights;
    this.shape = plan.weights.shape;
    const { hidden, intermediate, heads, kvHeads, headSize, headNorms, normEpsilon } = this.shape;
    this.norm = { width: hidden, epsilon: normEpsilon };
    const rowsOf = (width: number): GPUBuffer => gpu.buffer(16 * plan.passTokens * quadsIn(width));
    this.buffers = {
      agenda,
      hidden: rowsOf(hidden),
      stored: headNorms ? rowsOf((heads + 2 * kvHeads) * headSize) : undefined,
      queries: rowsOf(heads * headSize),
      attended: rowsOf(heads * headSize),
      gated: rowsOf(intermediate),
    };
  }

  async build(logits: GPUBuffer): Promise<Network> {
    this.buffers.rope = await this.rope();
    const { embed, head } = await this.ends(logits);
    const layers: Network['layers'] = [];
    for (let layer = 0; layer < this.shape.layers; layer++) {
      const name = `model.layers.${layer}`;
      layers.push({ cached: await this.attention(name), rest: await this.afterAttention(name) });
    }
    const unbound = [...embed, ...head, ...layers.flatMap(({ rest }) => rest)];
    await this.gpu.checked(() => unbound.forEach((step) => step.bind()));
    return { embed, layers, head };
  }

  private async ends(logits: GPUBuffer): Promise<Pick<Network, 'embed' | 'head'>> {
    const { gpu, weights, buffers, norm } = this;
    const { vocabulary: outputs, hidden: inputs } = this.shape;
    const output = await hold(gpu, [{ matrix: await weights.head() }], outputs);
    const values = await weights.embeddings();
    const matrix = values && ({ format: 'f32', values, outputs, inputs } as const);
    const table = matrix ? await hold(gpu, [{ matrix, byOutput: true }], outputs) : output;
    const own = { source: buffers.hidden, gain: await this.gain('model.norm'), stored: logits };
    const product = { norm, forQuestions: true, finish: STORE };
    return {
      embed: await embeddingSteps(gpu, table, buffers),
      head: await productSteps(gpu, output, product, { ...buffers, ...own }),
    };
  }

  private async attention(layer: string): Promise<Step[]> {
    const { gpu, shape, buffers, norm } = this;
    const { heads, kvHeads, headSize, headNorms, biases } = shape;
    const name = `${layer}.self_attn`;
    const outputs = (heads + 2 * kvHeads) * headSize;
    const steps = await this.product(
      [
        [`${name}.q_proj`, this.rotary(0)],
        [`${name}.k_proj`, this.rotary(heads)],
        [`${name}.v_proj`, (index) => (heads + kvHeads) * headSize + index],
      ],
      { outputs, hasBias: biases.qkv, norm, finish: headNorms ? STORE : rotateAndCache(shape) },
      { source: buffers.hidden, gain: await this.gain(`${layer}.input_layernorm`) },
    );
    const add = async (wgsl: string, groups: number, own: Buffers = {}): Promise<void> => {
      const kernel = await gpu.kernel(wgsl);
      const workgroups = (count: number): [number, number] => [groups, count];
      steps.push(new Step([{ kernel, workgroups }], { ...buffers, ...own }));
    };
    if (headNorms) {
      const gain = await this.vector(2 * headSize, [
        [`${name}.q_norm.weight`, this.rotary(0)],
        [`${name}.k_norm.weight`, this.rotary(1)],
      ]);
      const groups = Math.ceil(outputs / 4 / THREADS);
      await add(headNormShader(shape), groups, { source: buffers.stored, gain });
    }
    await add(attentionShader(shape), heads);
    return steps;
  }

  private async afterAttention(layer: string): Promise<Step[]> {
    const { buffers, norm } = this;
    const { hidden, intermediate, biases } = this.shape;
    const residual = (name: string, hasBias: boolean, source?: GPUBuffer): Promise<Step[]> =>
      this.product(
        [[`${layer}.${name}`, IN_PLACE]],
        { outputs: hidden, hasBias, finish: ADD_TO_HIDDEN },
        { source },
      );
    return [
      ...(await residual('self_attn.o_proj', biases.output, buffers.attended)),
      ...(await this.product(
        [
          [`${layer}.mlp.gate_proj`, (index) => paired(index, 0)],
          [`${layer}.mlp.up_proj`, (index) => paired(index, 1)],
        ],
        { outputs: 8 * quadsIn(intermediate), hasBias: biases.mlp, norm, finish: GATE },
        { source: buffers.hidden, gain: await this.gain(`${layer}.post_attention_layernorm`) },
      )),
      ...(await residual('mlp.down_proj', biases.mlp, buffers.gated)),
    ];
  }

  private async product(
    modules: Placed[],
    { outputs, hasBias, ...product }: Omit<Product, 'layout'> & { outputs: number },
    own: Buffers,
  ): Promise<Step[]> {
    const parts = await Promise.all(
      modules.map(async ([name, place]) => ({ matrix: await this.weights.matrix(name), place })),
    );
    const held = await hold(this.gpu, parts, outputs);
    const biases = modules.map(([name, place]): Placed => [`${name}.bias`, place]);
    const bias = hasBias ? await this.vector(outputs, biases) : undefined;
    return productSteps(this.gpu, held, product, { ...this.buffers, ...own, bias });
  }

  /** Brings the two halves of each head together, as rotary pairs. */
  private rotary(firstHead: number): Place {
    const { headSize } = this.shape;
    const half = headSize / 2;
    return (index) =>
      (firstHead + Math.floor(index / headSize)) * headSize +
      paired(index % half, Math.floor(index / half) % 2);
  }

  private rope(): Promise<GPUBuffer> {
    return this.vector(this.plan.contextLength * this.shape.headSize, [
      ['rope.cos', (pair) => paired(pair, 0)],
      ['rope.sin', (pair) => paired(pair, 1)],
    ]);
  }

  private gain(norm: string): Promise<GPUBuffer> {
    return this.vector(this.shape.hidden, [[`${norm}.weight`, IN_PLACE]]);
  }

  /** Whatever is placed past `length` is left out. */
  private async vector(length: number, tensors: Placed[]): Promise<GPUBuffer> {
    const values = new Float32Array(length);
    for (const [name, place] of tensors) {
      (await this.weights.vector(name)).forEach((value, index) => (values[place(index)] = value));
    }
    return this.gpu.checked(() => this.gpu.upload(values));
  }
}
