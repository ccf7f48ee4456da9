import { widenFloat16 } from '../../weights/half-floats.ts';
import { choose, type Choice, type Draw } from '../../runtime/choice.ts';
import type { Question } from './agenda.ts';
import type { Gpu } from './device.ts';
import {
  candidatesFor,
  MAX_CANDIDATES,
  readReport,
  reportWords,
  temperatureFor,
} from './report.ts';
import {
  reportShader,
  STRIPE_BYTES,
  STRIPE_THREADS,
  stripeShader,
  STRIPES,
  type LogitsType,
} from './shaders/reducer.ts';
import { record, Step, type Work } from './step.ts';

export interface ReducerPlan {
  type: LogitsType;
  vocabulary: number;
  /** The most draws in one round. */
  draws: number;
  agenda: GPUBuffer;
  logits: GPUBuffer;
}

/** A draw, the token that it follows, and the index at which that token's logits begin. */
export interface PlacedDraw {
  draw: Draw;
  token: number;
  row: number;
}

/** Turns logits on the GPU into choices, by reading back a short report of each row. */
export class Reducer {
  private readonly gpu: Gpu;
  private readonly plan: ReducerPlan;
  private readonly steps: Step[];
  private readonly reports: GPUBuffer;
  private readonly readable: GPUBuffer;

  static async create(gpu: Gpu, plan: ReducerPlan): Promise<Reducer> {
    const { type, vocabulary, draws, agenda, logits } = plan;
    const kernels = await Promise.all(
      [stripeShader, reportShader].map((shader) => gpu.kernel(shader(type, vocabulary))),
    );
    return gpu.checked(() => {
      const stripes = gpu.buffer(draws * STRIPES * STRIPE_BYTES);
      const reports = gpu.buffer(4 * draws * reportWords(MAX_CANDIDATES));
      const steps = [STRIPES / STRIPE_THREADS, 1].map((groups, at) =>
        new Step([{ kernel: kernels[at], workgroups: (count) => [groups, count] }], {
          agenda,
          logits,
          stripes,
          reports,
        }).bind(),
      );
      return new Reducer(gpu, plan, steps, reports);
    });
  }

  private constructor(gpu: Gpu, plan: ReducerPlan, steps: Step[], reports: GPUBuffer) {
    this.gpu = gpu;
    this.plan = plan;
    this.steps = steps;
    this.reports = reports;
    this.readable = gpu.readable(reports.size);
  }

  /**
   * One upload and one read-back. `agendaOf` encodes the questions. `submits` is the work that yields
   * the logits, and the reduction joins the last of them.
   */
  async choose(
    draws: PlacedDraw[],
    agendaOf: (questions: Question[]) => Uint32Array,
    submits: Work[][] = [[]],
  ): Promise<Choice[]> {
    const { gpu, plan } = this;
    const { questions, words } = questionsFor(draws);
    const bytes = await gpu.checked<ArrayBuffer | void>(() => {
      const { queue } = gpu.device;
      queue.writeBuffer(plan.agenda, 0, agendaOf(questions));
      for (const work of submits.slice(0, -1)) gpu.submit((encoder) => record(encoder, work));
      gpu.submit((encoder) => {
        record(encoder, [...submits.at(-1)!, [this.steps, draws.length]]);
        if (words > 0) encoder.copyBufferToBuffer(this.reports, 0, this.readable, 0, 4 * words);
      });
      // Waits even with nothing to read, or a long prompt would be queued whole, past any Stop.
      return words > 0 ? gpu.read(this.readable, 4 * words) : queue.onSubmittedWorkDone();
    });
    const choices: Choice[] = [];
    for (const [at, { draw, row }] of draws.entries()) {
      const report = new Uint32Array(bytes!, 4 * questions[at].report);
      choices.push(
        readReport(report, draw, plan.vocabulary) ?? choose(await this.rowAt(row), draw),
      );
    }
    return choices;
  }

  private async rowAt(row: number): Promise<Float32Array> {
    const { gpu } = this;
    const { type, vocabulary, logits } = this.plan;
    const width = type === 'float16' ? 2 : 4;
    // A copy takes whole words.
    const lead = (row * width) % 4;
    const size = 4 * Math.ceil((lead + vocabulary * width) / 4);
    const bytes = await gpu.checked(() => {
      const readable = gpu.readable(size);
      gpu.submit((encoder) =>
        encoder.copyBufferToBuffer(logits, row * width - lead, readable, 0, size),
      );
      return gpu.read(readable, size).finally(() => readable.destroy());
    });
    return type === 'float16'
      ? widenFloat16(new Uint16Array(bytes, lead, vocabulary))
      : new Float32Array(bytes);
  }
}

function questionsFor(draws: PlacedDraw[]): { questions: Question[]; words: number } {
  let words = 0;
  const questions = draws.map(({ draw, token, row }) => {
    const candidates = candidatesFor(draw);
    const report = words;
    words += reportWords(candidates);
    const forcedId = 'id' in draw ? draw.id : 0;
    return { token, row, forcedId, candidates, temperature: temperatureFor(draw), report };
  });
  return { questions, words };
}
