import { Fault } from '../fault.ts';
import { textOf, type LanguageModel, type Token } from '../model.ts';

export type Script = string | Error | { text: string; bits?: number; finishReason?: string };

function tokensOf(text: string, entropyBits = 0): Token[] {
  return [...text].map((character) => {
    const token = { id: character.codePointAt(0)!, text: character, logprob: -0.1 };
    return { ...token, entropyBits, alternatives: [token] };
  });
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
    render: async (messages) =>
      `${messages.map(({ role, content }) => `[${role}]${content}`).join('')}[assistant]`,
    tokenize: async (text) => tokensOf(text).map(({ id }) => id),
    score: async (prefix, text) => ({ tokens: tokensOf(text as string), ...usage(prefix) }),
    async generate({ prompt }, onToken, signal) {
      if (prompt.length >= model.info.contextLength)
        throw new Fault('context-overflow', 'Too long.');
      prompts.push(String.fromCodePoint(...(prompt as number[])));
      const next = Array.isArray(script) ? script[prompts.length - 1] : script(prompts.at(-1)!);
      if (next instanceof Error) throw next;
      const { text, bits, finishReason = 'end' } = typeof next === 'string' ? { text: next } : next;
      const tokens: Token[] = [];
      for (const token of tokensOf(text, bits)) {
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
