import { Fault } from '../../engine/fault.ts';
import { textOf, type LanguageModel, type Token } from '../../engine/model.ts';

/** For each character, what else the model might have written there, with its probability. */
type Rivals = Record<string, Record<string, number>>;

export type Script =
  string | Error | { text: string; bits?: number; finishReason?: string; rivals?: Rivals };

function tokensOf(text: string, entropyBits = 0, rivals: Rivals = {}): Token[] {
  return [...text].map((character) => {
    const token = { id: character.codePointAt(0)!, text: character, logprob: -0.1 };
    const others = Object.entries(rivals[character] ?? {}).map(([text, chance]) => ({
      id: text.codePointAt(0)!,
      text,
      logprob: Math.log(chance),
    }));
    return { ...token, entropyBits, alternatives: [token, ...others] };
  });
}

/** What an engine lets through of a scripted reply. */
function cutShort(text: string, finishReason: string, stop: string[], maxTokens: number) {
  const stopAt = Math.min(...stop.map((end) => text.indexOf(end)).filter((at) => at >= 0));
  const characters = [...text.slice(0, stopAt)];
  if (characters.length > maxTokens)
    return [characters.slice(0, maxTokens).join(''), 'token-limit'];
  return [characters.join(''), stopAt < Infinity ? 'stop-string' : finishReason];
}

/** For strategy tests: one token a character, and replies from a list or a function of the prompt. */
export function scriptedModel(script: Script[] | ((prompt: string) => Script), info = {}) {
  const prompts: string[] = [];
  const usage = (prompt) => ({ promptTokens: prompt.length, cachedTokens: 0, computeMs: 1 });
  const model: LanguageModel = {
    info: {
      id: 'test/scripted',
      revision: 'main',
      precision: 'f32',
      device: 'cpu',
      contextLength: 100_000,
      parameters: 100,
      thinking: false,
      batchSize: 4,
      ...info,
    },
    render: async (messages, { thinking = false } = {}) =>
      `${messages.map(({ role, content }) => `[${role}]${content}`).join('')}[assistant]` +
      (model.info.thinking && !thinking ? '<think></think>' : ''),
    tokenize: async (text) => tokensOf(text).map(({ id }) => id),
    score: async (prefix, text) => ({
      tokens: tokensOf(typeof text === 'string' ? text : String.fromCodePoint(...text)),
      ...usage(prefix),
    }),
    async generate({ prompt, stop = [], maxTokens }, onToken, signal) {
      if (prompt.length >= model.info.contextLength)
        throw new Fault('context-overflow', 'Too long.');
      prompts.push(typeof prompt === 'string' ? prompt : String.fromCodePoint(...prompt));
      const next = Array.isArray(script) ? script[prompts.length - 1] : script(prompts.at(-1)!);
      if (next instanceof Error) throw next;
      const reply = typeof next === 'string' ? { text: next } : next;
      const [text, finishReason] = cutShort(
        reply.text,
        reply.finishReason ?? 'end',
        stop,
        maxTokens,
      );
      const tokens: Token[] = [];
      for (const token of tokensOf(text, reply.bits, reply.rivals)) {
        await Promise.resolve();
        if (signal?.aborted) break;
        tokens.push(token);
        onToken?.(token, 0);
      }
      const reason = signal?.aborted ? 'stopped' : finishReason;
      return [{ text: textOf(tokens), tokens, finishReason: reason, ...usage(prompt) }];
    },
  };
  return Object.assign(model, { prompts });
}
