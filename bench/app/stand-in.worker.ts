// Takes the place of the model's worker, and sends set answers at a set pace.
import { textOf, type Token } from '../../src/engine/model.ts';
import { serveModel } from '../../src/engine/hosts/browser/worker/serve-model.ts';
import { answerOf, tokensIn } from './answer.ts';
import type { Pace } from './stand-in.ts';

declare const PACE: Pace;

const draft = answerOf(PACE.length);
const revision = tokensIn(textOf(draft).replaceAll('a little more', 'slightly larger'));
const critique = tokensIn('The answer is wrong to say "a little more", which is vague.');
const cost = { promptTokens: 1, cachedTokens: 0, computeMs: 1 };

function outputFor(prompt: string, maxTokens: number): Token[] {
  if (maxTokens < PACE.length) return critique;
  return prompt.includes(textOf(critique)) ? revision : draft;
}

serveModel(async ({ id, revision }) => ({
  info: {
    ...{ id, revision, precision: 'f32', device: 'wasm', contextLength: 1e6, parameters: 1e9 },
    ...{ thinking: false, batchSize: 1 },
  },
  // The last turns alone, as no real window would hold 200 of them.
  render: async (messages) => JSON.stringify(messages.slice(-4)).replaceAll('\\"', '"'),
  tokenize: async (text) => Array.from(text, (character) => character.charCodeAt(0)),
  async generate({ prompt, maxTokens }, onToken, signal) {
    const text = Array.from(prompt, (id) => String.fromCharCode(Number(id))).join('');
    const tokens = outputFor(text, maxTokens);
    const began = performance.now();
    for (let sent = 0; sent < tokens.length && !signal?.aborted; sent += PACE.burst) {
      const due = began + (1000 * sent) / PACE.perSecond;
      await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
      for (const token of tokens.slice(sent, sent + PACE.burst)) onToken?.(token, 0);
    }
    return [{ ...cost, tokens, text: textOf(tokens), finishReason: 'end' }];
  },
  score: async (_prefix, continuation) => ({ ...cost, tokens: tokensIn(String(continuation)) }),
  holdBackground() {},
  async forget() {},
}));
