import { createHash } from 'node:crypto';
import { appendFileSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { badInput, messageOf } from '../src/engine/fault.ts';
import {
  FINISH_REASONS,
  type Generation,
  type LanguageModel,
  type Scored,
} from '../src/engine/model.ts';
import { generationKey, scoringKey, wrapModel } from '../src/lab/runs/model-wrappers.ts';
import { amount, count, SamplingSchema, TokensSchema } from '../src/lab/runs/trace-schema.ts';
import { printLine } from './terminal.ts';

/**
 * A `--reuse` file has one line of JSON for each model call: `{request, result}` for a generation,
 * and `{scored: {prefix, continuation}, result}` for scored text.
 */
const PromptSchema = v.union([v.array(count), v.string()]);

const Call = v.union([
  v.object({
    request: v.object({
      prompt: PromptSchema,
      maxTokens: count,
      sampling: v.optional(SamplingSchema),
      seed: v.optional(count),
      stop: v.optional(v.array(v.string())),
      stopOnLoop: v.optional(v.union([v.boolean(), v.literal('sustained')])),
      n: v.optional(count),
    }),
  }),
  v.object({ scored: v.object({ prefix: PromptSchema, continuation: PromptSchema }) }),
]);

type StoredCall = v.InferOutput<typeof Call>;

const usage = { tokens: TokensSchema, promptTokens: count, cachedTokens: count, computeMs: amount };

const completeReasons = FINISH_REASONS.filter((reason) => reason !== 'stopped');

const ScoredSchema: v.GenericSchema<Scored> = v.object(usage);

const GenerationsSchema: v.GenericSchema<Generation[]> = v.pipe(
  v.array(v.object({ ...usage, text: v.string(), finishReason: v.picklist(completeReasons) })),
  v.nonEmpty(),
);

const NEWLINE = 0x0a;
const CHUNK_BYTES = 2 ** 22;

/** Caches each call to the model in `folder`, and answers repeated calls from there. */
export function withDiskCache(model: LanguageModel, folder: string): LanguageModel {
  const { info } = model;
  if (!info.weightsChecksum) {
    throw badInput(`The weights of ${info.id} have no checksum to file them by. Drop --reuse.`);
  }
  const log = new CallLog(join(folder, `${info.weightsChecksum}-${info.precision}.jsonl`));
  return wrapModel(model, {
    async generate(asked, onToken, signal) {
      const { background, guess, ...request } = asked;
      const cached = log.find({ request }, GenerationsSchema);
      cached?.forEach(({ tokens }, sample) => tokens.forEach((token) => onToken?.(token, sample)));
      if (cached) return cached;
      const result = await model.generate(asked, onToken, signal);
      const isComplete = result.every(({ finishReason }) => finishReason !== 'stopped');
      if (isComplete) log.add({ request }, result);
      return result;
    },
    async score(prefix, continuation, signal) {
      const call = { scored: { prefix, continuation } };
      const cached = log.find(call, ScoredSchema);
      if (cached) return cached;
      const result = await model.score(prefix, continuation, signal);
      if (!signal?.aborted) log.add(call, result);
      return result;
    },
  });
}

/** An append-only file of model calls. Only each line's offset is held in memory. */
class CallLog {
  private readonly path: string;
  private readonly file: number;
  private readonly lines = new Map<string, { start: number; length: number }>();
  /** The end of the last whole line that was read. */
  private indexed = 0;

  constructor(path: string) {
    this.path = path;
    this.file = this.guarded(() => {
      mkdirSync(dirname(path), { recursive: true });
      return openSync(path, 'a+');
    });
    let damaged = this.index();
    // A crash can leave half a line, which must not swallow the next.
    if (this.indexed < fstatSync(this.file).size) damaged += this.append('\n');
    if (damaged > 0) printLine(`${path}: passing over damaged lines (${damaged}).`);
  }

  /** A damaged result is a miss, so the call runs again and a later line replaces it. */
  find<T>(call: StoredCall, schema: v.GenericSchema<T>): T | null {
    const line = this.lines.get(digestOf(call));
    if (!line) return null;
    const json = this.read(line.start, line.length).toString();
    return parseLine(v.object({ result: schema }), json)?.result ?? null;
  }

  add(call: StoredCall, result: unknown): void {
    this.append(`${JSON.stringify({ ...call, result })}\n`);
  }

  private append(text: string): number {
    this.guarded(() => appendFileSync(this.file, text));
    return this.index();
  }

  /** Indexes new lines, including those that another run added. Returns how many were damaged. */
  private index(): number {
    const { size } = fstatSync(this.file);
    let damaged = 0;
    for (let from = this.indexed; from < size; from += CHUNK_BYTES) {
      const chunk = this.read(from, Math.min(CHUNK_BYTES, size - from));
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
        const line = { start: this.indexed, length: from + at - this.indexed };
        const call = parseLine(Call, this.read(line.start, line.length).toString());
        if (call) this.lines.set(digestOf(call), line);
        else if (line.length > 0) damaged++;
        this.indexed = from + at + 1;
      }
    }
    return damaged;
  }

  private read(start: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(this.file, bytes, 0, length, start);
    return bytes;
  }

  private guarded<T>(write: () => T): T {
    try {
      return write();
    } catch (error) {
      throw badInput(
        `Cannot write to ${this.path} (${messageOf(error)}). Make room there, or choose another --reuse.`,
        error,
      );
    }
  }
}

function digestOf(call: StoredCall): string {
  const key =
    'request' in call
      ? generationKey(call.request)
      : scoringKey(call.scored.prefix, call.scored.continuation);
  return createHash('sha256').update(key).digest('base64');
}

/** Returns null for a truncated or damaged line. */
function parseLine<T>(schema: v.GenericSchema<unknown, T>, line: string): T | null {
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), line, { abortEarly: true });
  return read.success ? read.output : null;
}
