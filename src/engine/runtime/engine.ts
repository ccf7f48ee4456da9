import { sha256 } from '@noble/hashes/sha2.js';
import { badInput, Fault } from '../fault.ts';
import {
  GREEDY,
  textOf,
  type FinishReason,
  type GenerateRequest,
  type Generation,
  type GpuProfile,
  type LoadedModel,
  type Message,
  type ModelInfo,
  type Prompt,
  type RenderOptions,
  type Scored,
  type Token,
  type TokenListener,
} from '../model.ts';
import { createRandom, deriveSeed } from '../random.ts';
import { range, type Decoder, type SequenceInputs } from './decoder.ts';
import { loopDetector } from './loops.ts';
import { PromptLookup } from './prompt-lookup.ts';
import { PENALTY_WINDOW, type Choice, type Draw } from './sampler.ts';
import type { Scheduler, Usage } from './scheduler.ts';
import { meetsCondition, TokenStream } from './token-stream.ts';
import type { Tokenizer } from './tokenizer.ts';

// This is far above any real text's ratio. It lets a huge paste be refused before it is tokenised.
const MAX_CHARACTERS_PER_TOKEN = 32;

/** Turns requests into jobs for the scheduler, and their choices into token records. */
export class Engine implements LoadedModel {
  readonly info: ModelInfo;
  gpu?: GpuProfile;
  private readonly scheduler: Scheduler;
  private readonly tokenizer: Tokenizer;
  private readonly release: () => void | Promise<void>;
  private isDisposed = false;
  private readonly pieces = new Map<number, string>();

  constructor(
    info: ModelInfo,
    tokenizer: Tokenizer,
    scheduler: Scheduler,
    release: () => void | Promise<void> = () => {},
  ) {
    this.release = release;
    this.info = info;
    this.tokenizer = tokenizer;
    this.scheduler = scheduler;
  }

  async render(messages: Message[], options?: RenderOptions): Promise<string> {
    return this.tokenizer.render(messages, options);
  }

  async tokenize(text: string): Promise<number[]> {
    return this.idsOf(text);
  }

  async generate(
    request: GenerateRequest,
    onToken?: TokenListener,
    signal?: AbortSignal,
  ): Promise<Generation[]> {
    checkRequest(request);
    const given = this.idsOf(request.prompt);
    const { ids, inputs } = sequenceOf(given, request, this.scheduler.takes);
    const prompt = this.promptIds(ids, 1);
    return Promise.all(
      range(0, request.n ?? 1).map((index) =>
        this.draw(prompt, inputs, request, index, onToken, signal),
      ),
    );
  }

  async score(prefix: Prompt, continuation: Prompt, signal?: AbortSignal): Promise<Scored> {
    const forced = this.idsOf(continuation);
    const { ids, inputs } = sequenceOf(this.idsOf(prefix), {}, this.scheduler.takes);
    const prompt = this.promptIds(ids, forced.length);
    if (forced.length === 0) return { tokens: [], promptTokens: 0, cachedTokens: 0, computeMs: 0 };
    const { tokenizer } = this;
    const visible = (ids: number[]): number[] => ids.filter((id) => !tokenizer.endIds.has(id));
    const stream = new TokenStream((ids) => tokenizer.decode(visible(ids)), []);
    const usage = await this.scheduler.run({
      ids: [...prompt, ...forced.slice(0, -1)],
      firstWanted: prompt.length - 1,
      maxLength: prompt.length + forced.length,
      background: false,
      inputs,
      signal,
      drawAfter: (index) => ({ id: forced[index + 1 - prompt.length] }),
      consume: (choice) => stream.push(this.record(choice)),
    });
    stream.finish();
    return { tokens: stream.tokens, ...promptUsage(usage, prompt) };
  }

  holdBackground(held: boolean): void {
    this.scheduler.holdBackground(held);
  }

  async forget(): Promise<void> {
    this.scheduler.forget();
  }

  /** Frees the model's memory and threads. Call it once nothing is running. */
  async dispose(): Promise<void> {
    this.isDisposed = true;
    await this.release();
  }

  private async draw(
    prompt: number[],
    inputs: SequenceInputs,
    {
      maxTokens,
      sampling = GREEDY,
      seed = 0,
      stop = [],
      background = false,
      stopOnLoop,
      stopWhen,
      guess = [],
      records = true,
    }: GenerateRequest,
    index: number,
    onToken?: TokenListener,
    signal?: AbortSignal,
  ): Promise<Generation> {
    const { tokenizer, info } = this;
    const random = createRandom(deriveSeed(seed, index));
    const stream = new TokenStream(
      (ids) => tokenizer.decode(ids),
      stop,
      (token) => onToken?.(token, index),
    );
    const ids = [...prompt];
    const isLooping = stopOnLoop ? loopDetector(stopOnLoop) : null;
    let finishReason: FinishReason = 'stopped';
    let end: Omit<Token, 'text'> | undefined;

    const lookup = guess === false ? null : new PromptLookup(prompt, this.idsOf(guess));
    const points: number[] = [];

    const states: Float32Array[][] = [];
    let tail = '';

    const drawAfter = (index: number, all: readonly number[]): Draw => {
      const point = (points[index + 1 - prompt.length] ??= random.float());
      if ((sampling.repetitionPenalty ?? 1) === 1) return { sampling, point, bare: !records };
      const recent = all.slice(Math.max(0, index + 1 - PENALTY_WINDOW), index + 1);
      const recentIds = [...new Set(recent)].filter((id) => id >= 0);
      return { sampling, point, recentIds, bare: !records };
    };
    const shouldPause = ({ id, entropyBits }: Choice): boolean => {
      if (!stopWhen) return false;
      tail = (tail + this.piece(id)).slice(-8);
      return meetsCondition(stopWhen, entropyBits, tail);
    };
    const consume = (choice: Choice): void => {
      const { id } = choice;
      const record = this.record(choice);
      lookup?.accept(id);
      if (choice.hiddenStates) states.push(choice.hiddenStates);
      if (tokenizer.endIds.has(id)) [finishReason, end] = ['end', record];
      else if (stream.push(record)) finishReason = 'stop-string';
      else if (isLooping?.(id)) finishReason = 'loop';
      else if (shouldPause(choice)) finishReason = 'condition';
      else if (ids.length + 1 - prompt.length >= maxTokens) finishReason = 'token-limit';
      else if (ids.length + 1 >= info.contextLength) finishReason = 'context-full';
      else ids.push(id);
    };
    const maxLength = Math.min(info.contextLength, prompt.length + maxTokens);
    const usage = await this.scheduler
      .run({
        ids,
        firstWanted: prompt.length - 1,
        maxLength,
        background,
        inputs,
        signal,
        drawAfter,
        consume,
        guess: lookup?.guess.bind(lookup),
      })
      .finally(() => stream.finish(end));
    const { tokens } = stream;
    const tapped = inputs.taps && { hiddenStates: states.slice(0, tokens.length) };
    return { text: textOf(tokens), tokens, finishReason, ...tapped, ...promptUsage(usage, prompt) };
  }

  private record({ id, logprob, entropyBits, alternatives }: Choice): Omit<Token, 'text'> {
    if (Number.isNaN(entropyBits)) {
      throw new Fault(
        'bad-logits',
        'The model computed nonsense (NaN or flat logits), so its output cannot be trusted. Try again, or choose another model or device.',
      );
    }
    const named = alternatives.map(({ id, logprob }) => ({ id, text: this.piece(id), logprob }));
    return { id, logprob, entropyBits, alternatives: named };
  }

  private piece(id: number): string {
    if (this.tokenizer.endIds.has(id)) return '';
    if (!this.pieces.has(id)) this.pieces.set(id, this.tokenizer.decode([id]));
    return this.pieces.get(id)!;
  }

  private idsOf(prompt: Prompt): number[] {
    if (typeof prompt !== 'string') return this.checked(prompt);
    if (prompt.length > this.info.contextLength * MAX_CHARACTERS_PER_TOKEN) {
      throw this.overflow(`${prompt.length} characters`);
    }
    return this.tokenizer.encode(prompt);
  }

  // Ids are checked here, because a GPU would silently read past the end of the embeddings.
  private checked(ids: number[]): number[] {
    const { size } = this.tokenizer;
    const stray = ids.findIndex((id) => !(Number.isInteger(id) && id >= 0 && id < size));
    if (stray < 0) return ids;
    throw new Fault(
      'bad-input',
      `${ids[stray]} is not a token of ${this.info.id}. Give the prompt as text, or as this model's own ids.`,
    );
  }

  private promptIds(given: number[], reserved: number): number[] {
    if (this.isDisposed) throw new Fault('unloaded', 'The model was unloaded. Load it again.');
    if (given.length === 0) throw new Fault('bad-input', 'The prompt is empty. Write something.');
    // Some models, such as Gemma, write nonsense without the start token.
    const { startId } = this.tokenizer;
    const ids = startId === null || given[0] === startId ? given : [startId, ...given];
    if (ids.length + reserved > this.info.contextLength)
      throw this.overflow(`${ids.length} tokens`);
    return ids;
  }

  private overflow(length: string): Fault {
    return new Fault(
      'context-overflow',
      `The conversation is ${length} long, and this model's context window holds ${this.info.contextLength} tokens, the reply included. Shorten the message, or give it as a source.`,
    );
  }
}

function promptUsage(usage: Usage, prompt: number[]): Omit<Scored, 'tokens'> {
  const { cachedTokens, readTokens, computeMs } = usage;
  const promptTokens = Math.min(readTokens, prompt.length) - cachedTokens;
  return { promptTokens, cachedTokens, computeMs };
}

function checkRequest({ maxTokens, sampling = GREEDY }: GenerateRequest): void {
  const { minP = 0, repetitionPenalty: penalty = 1 } = sampling;
  const rules: [boolean, string][] = [
    [maxTokens >= 1, 'the token limit to 1 or more'],
    [sampling.temperature >= 0 && sampling.temperature < Infinity, 'temperature to 0 or more'],
    [sampling.topK >= 0 && Number.isInteger(sampling.topK), 'top-k to a whole number'],
    [sampling.topP >= 0 && sampling.topP <= 1, 'top-p between 0 and 1'],
    [minP >= 0 && minP <= 1, 'min-p between 0 and 1'],
    [penalty >= 1 && penalty < Infinity, 'the repetition penalty to 1 or more'],
  ];
  const broken = rules.find(([holds]) => !holds);
  if (broken) throw new Fault('bad-input', `A setting is out of range. Set ${broken[1]}.`);
}

/**
 * Checks what a request has beside its ids. An embedding gets a negative id that is made from its
 * values, so the prefix cache tells two pictures apart just as it does two texts.
 */
function sequenceOf(
  prompt: number[],
  { embeddings = [], taps, adapter }: Pick<GenerateRequest, 'embeddings' | 'taps' | 'adapter'>,
  takes: Decoder['takes'],
): { ids: number[]; inputs: SequenceInputs } {
  if (!takes) {
    if (!taps && embeddings.length === 0) return { ids: prompt, inputs: {} };
    throw badInput(
      'This engine has neither hidden states nor embeddings as input. Load the model from its checkpoint or a GGUF file.',
    );
  }
  const { layers, hidden } = takes;
  if (taps?.some((layer) => !isIndex(layer, layers))) {
    throw badInput(`This model has the layers 0 to ${layers - 1}. Tap among those.`);
  }
  if (adapter === false && takes.adapter === 'fixed') {
    throw badInput(
      'This adapter replaces whole tensors of its base, and cannot be switched off. Load the base by itself.',
    );
  }
  const ids = [...prompt];
  const rows = new Map<number, Float32Array>();
  for (const { at, values } of embeddings) {
    const count = values.length / hidden;
    if (!isIndex(at, ids.length) || !isIndex(count, ids.length - at + 1)) {
      throw badInput(
        `Embeddings must be whole rows of ${hidden} values, and each needs a token of the prompt to stand in for.`,
      );
    }
    for (let index = 0; index < count; index++) {
      const row = values.slice(index * hidden, (index + 1) * hidden);
      const digest = new DataView(sha256(new Uint8Array(row.buffer)).buffer);
      rows.set((ids[at + index] = -1 - Number(digest.getBigUint64(0) >> 12n)), row);
    }
  }
  const isOn = takes.adapter !== 'none' && adapter !== false;
  return { ids, inputs: { embeddings: rows, taps, adapter: isOn } };
}

function isIndex(value: number, length: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < length;
}
