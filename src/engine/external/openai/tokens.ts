// Turns what a server sends into token records, and messages into a prompt and back.
import * as v from 'valibot';
import { hash32 } from '../../checksum.ts';
import type { Alternative, FinishReason, GenerateRequest, Message, Token } from '../../model.ts';
import { loopDetector } from '../../runtime/loops.ts';
import { ALTERNATIVES } from '../../runtime/sampler.ts';
import { meetsCondition, TokenStream } from '../../runtime/token-stream.ts';

/** JSON has no -Infinity, so servers write null or a huge number. */
const MIN_LOGPROB = -9999;
const Logprob = v.pipe(
  v.nullish(v.number(), MIN_LOGPROB),
  v.transform((logprob) => Math.min(0, Math.max(MIN_LOGPROB, logprob))),
);
const Candidate = v.object({ id: v.optional(v.number()), token: v.string(), logprob: Logprob });
const Position = v.object({
  ...Candidate.entries,
  top_logprobs: v.nullish(v.array(Candidate), []),
});
export type Position = v.InferOutput<typeof Position>;

/** Chat replies list positions in `content`. Completions have parallel arrays, except in llama.cpp. */
const Logprobs = v.pipe(
  v.object({
    content: v.nullish(v.array(Position)),
    tokens: v.nullish(v.array(v.string()), []),
    token_logprobs: v.nullish(v.array(Logprob), []),
    top_logprobs: v.nullish(v.array(v.nullable(v.record(v.string(), Logprob), {})), []),
  }),
  v.transform(
    ({ content, tokens, token_logprobs: logprobs, top_logprobs: tops }): Position[] =>
      content ??
      tokens.map((token, at) => ({
        token,
        logprob: logprobs[at] ?? MIN_LOGPROB,
        top_logprobs: Object.entries(tops[at] ?? {}).map(([token, logprob]) => ({
          token,
          logprob,
        })),
      })),
  ),
);

/** One event of a stream from either route, or a whole completion. */
export const Chunk = v.object({
  choices: v.array(
    v.object({
      text: v.nullish(v.string()),
      delta: v.nullish(
        v.object({
          content: v.nullish(v.string()),
          reasoning_content: v.nullish(v.string()),
          reasoning: v.nullish(v.string()),
        }),
      ),
      logprobs: v.nullish(Logprobs),
      finish_reason: v.nullish(v.string()),
    }),
  ),
  usage: v.nullish(
    v.object({
      prompt_tokens: v.number(),
      completion_tokens: v.nullish(v.number()),
      prompt_tokens_details: v.nullish(v.object({ cached_tokens: v.nullish(v.number()) })),
    }),
  ),
});
export type Chunk = v.InferOutput<typeof Chunk>;

/**
 * The least entropy that a distribution with these top log-probabilities can have. No unlisted
 * token is likelier than the last listed one, or than all of the unlisted together.
 */
export function entropyLowerBound(logprobs: number[]): number {
  if (logprobs.length === 0) return 0;
  const listed = logprobs.map(Math.exp);
  const nats = listed.reduce((sum, p, at) => sum - p * logprobs[at], 0);
  const rest = 1 - listed.reduce((sum, p) => sum + p);
  const likeliestUnlisted = Math.min(rest, ...listed.filter((p) => p > 0));
  return (nats - (rest > 0 ? rest * Math.log(likeliestUnlisted) : 0)) / Math.LN2;
}

/**
 * Records whose texts add up to `text`. A server's own token texts do not always: a token may end
 * inside a character, or be a control token that the text leaves out.
 */
export function tokensOf(text: string, positions: Position[]): Token[] {
  if (positions.length === 0) return unscoredTokens(text);
  let rest = text;
  const tokens = positions.map((position) => {
    const own = rest.startsWith(position.token) ? position.token : '';
    rest = rest.slice(own.length);
    return { ...recordOf(position), text: own };
  });
  tokens.at(-1)!.text += rest;
  return tokens;
}

function recordOf(position: Position): Token {
  const top = position.top_logprobs.toSorted((a, b) => b.logprob - a.logprob);
  // vLLM adds the chosen token to the list, however low it ranks, and it then bounds nothing.
  const isAppended = top.length > 1 && top.at(-1)!.token === position.token;
  const ranked = isAppended ? top.slice(0, -1) : top;
  const named = ({ id, token, logprob }: Omit<Position, 'top_logprobs'>): Alternative => ({
    id: id ?? hash32(token),
    text: token,
    logprob,
  });
  return {
    ...named(position),
    entropyBits: entropyLowerBound(ranked.map(({ logprob }) => logprob)),
    alternatives: top.slice(0, ALTERNATIVES).map(named),
  };
}

// About the tokens of a modern vocabulary: short Latin words, and single digits and ideographs.
const PIECE = / ?\p{sc=Latin}{1,7}| ?(?:(?![\p{sc=Han}\p{sc=Hangul}])\p{L}){1,3}| ?\S|\s{1,8}/gu;

/** Records for text whose probabilities are unknown. They have no entropy and no alternatives. */
export function unscoredTokens(text: string): Token[] {
  return (text.match(PIECE) ?? []).map((piece) => ({
    id: hash32(piece),
    text: piece,
    logprob: 0,
    entropyBits: 0,
    alternatives: [],
  }));
}

/**
 * Applies a request's stop rules on this side. A server reports a stop string and the end of a
 * turn alike, and knows nothing of loops or of `stopWhen`.
 */
export class Output {
  private readonly stream: TokenStream;
  private tail = '';
  private readonly isLooping?: (id: number) => boolean;
  private readonly stopWhen: GenerateRequest['stopWhen'];

  constructor({ stop = [], stopOnLoop, stopWhen }: GenerateRequest, emit: (token: Token) => void) {
    this.stream = new TokenStream(() => '', stop, emit);
    if (stopOnLoop) this.isLooping = loopDetector(stopOnLoop);
    this.stopWhen = stopWhen;
  }

  get tokens(): Token[] {
    return this.stream.tokens;
  }

  /** Gives the reason to stop, if one of these tokens brings one. */
  add(tokens: Token[]): FinishReason | undefined {
    for (const token of tokens) {
      const reason = this.push(token);
      if (reason) return reason;
    }
    return undefined;
  }

  finish(): void {
    this.stream.finish();
  }

  private push(token: Token): FinishReason | undefined {
    if (this.stream.pushDecoded(token)) return 'stop-string';
    if (this.isLooping?.(token.id)) return 'loop';
    this.tail = (this.tail + token.text).slice(-8);
    return meetsCondition(this.stopWhen, token.entropyBits, this.tail) ? 'condition' : undefined;
  }
}

const CONTROL_TOKEN = /<(?=[|｜][^\s<>]*>|\/?s>|(?:start|end)_of_turn>)|\[(?=\/?INST\])/g;
const WORD_JOINER = '\u2060';

/** A server would read a control token that a message spells out as the real one. */
export function defuse({ role, content }: Message): Message {
  return { role, content: content.replace(CONTROL_TOKEN, `$&${WORD_JOINER}`) };
}

const REPLY_MARK = '<|reply|>\n';
const TURN_MARK = /<\|(system|user|assistant)\|>\n/;

/** Stands in for the chat template of a server that keeps its own to itself. */
export function writeTranscript(messages: Message[]): string {
  return messages.map(({ role, content }) => `<|${role}|>\n${content}\n`).join('') + REPLY_MARK;
}

/** Undoes `writeTranscript`. `prefill` is what a caller has added. Null for any other text. */
export function readTranscript(text: string): { messages: Message[]; prefill: string } | null {
  const end = text.indexOf(REPLY_MARK);
  const [before, ...parts] = text.slice(0, end).split(TURN_MARK);
  if (end < 0 || before !== '') return null;
  const messages: Message[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    messages.push({ role: parts[at] as Message['role'], content: parts[at + 1].slice(0, -1) });
  }
  return { messages, prefill: text.slice(end + REPLY_MARK.length) };
}
