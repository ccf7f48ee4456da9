import { generateText, streamText } from 'ai';
import { expect, it, vi } from 'vitest';
import { secondThought } from './ai-sdk.ts';
import { createAssistant } from './index.ts';
import { scriptedModel } from './reflection/testing/scripted-model.ts';

globalThis.AI_SDK_LOG_WARNINGS = false;

const WRONG_SUM = ['So 6 * 7 = 41 eggs.', ' eggs.'];
const prompt = 'How many eggs are in 6 boxes of 7?';

function modelOf(script, defaults, info) {
  const scripted = scriptedModel(script, info);
  return { scripted, model: secondThought(createAssistant({ model: scripted }), defaults) };
}

it('gives the reflected answer, with the doubt and the outcome in its metadata', async () => {
  const { model } = modelOf(['So 6 * 7 = 41 eggs.', 'eggs.']);
  const { text, providerMetadata, usage, finishReason } = await generateText({ model, prompt });
  expect([text, finishReason]).toEqual(['So 6 * 7 = 42 eggs.', 'stop']);
  expect(providerMetadata.secondThought).toMatchObject({
    outcome: { kind: 'repaired' },
    doubt: { bits: expect.any(Number), fired: true },
    findings: [],
    offered: null,
  });
  expect(usage.outputTokens).toBe('So 6 * 7 = 41 eggs.'.length + 'eggs.'.length);
});

it('never streams a draft that reflection replaces', async () => {
  const result = streamText({ model: modelOf(WRONG_SUM).model, prompt });
  let streamed = '';
  for await (const delta of result.textStream) streamed += delta;
  expect(streamed).toMatch(/^So 6 \* 7 = 42 /);
  expect((await result.providerMetadata).secondThought.outcome.kind).toBe('repaired');
});

it('streams thinking as reasoning, and a plain answer token by token', async () => {
  const defaults = { strategy: 'none', think: 'on' };
  const { model } = modelOf(['Six sevens.</think>', 'It is 42.'], defaults, { thinking: true });
  const result = streamText({ model, prompt });
  const deltas = [];
  for await (const delta of result.textStream) deltas.push(delta);
  expect([await result.reasoningText, deltas]).toEqual(['Six sevens.', [...'It is 42.']]);
});

it("hands on the conversation and the call's settings", async () => {
  const { model, scripted } = modelOf(['one two three'], { maxTokens: 99 });
  const generate = vi.spyOn(scripted, 'generate');
  const { text, finishReason, warnings } = await generateText({
    model,
    system: 'Be brief.',
    messages: [
      { role: 'user', content: 'Hi' },
      {
        role: 'assistant',
        content: [
          { type: 'reasoning', text: 'Hm' },
          { type: 'text', text: 'Yes?' },
        ],
      },
      { role: 'user', content: [{ type: 'text', text: 'Count.' }] },
    ],
    maxOutputTokens: 7,
    temperature: 0.5,
    presencePenalty: 1,
    providerOptions: { secondThought: { strategy: 'none' } },
  });
  expect([text, finishReason]).toEqual(['one two', 'length']);
  expect(scripted.prompts).toEqual([
    '[system]Be brief.[user]Hi[assistant]Yes?[user]Count.[assistant]',
  ]);
  expect(generate.mock.calls[0][0].sampling.temperature).toBe(0.5);
  expect(warnings).toEqual([{ type: 'unsupported', feature: 'presencePenalty' }]);
});

it('refuses a picture, which it would otherwise answer without seeing', async () => {
  const content = [{ type: 'image', image: Uint8Array.of(1), mediaType: 'image/png' }];
  const call = generateText({ model: modelOf(['?']).model, messages: [{ role: 'user', content }] });
  await expect(call).rejects.toThrow(/file parts.*not supported/);
});

it('rejects after an abort, and reports a fault as an error of the stream', async () => {
  const stop = new AbortController();
  const { model } = modelOf(() => (stop.abort(), 'Never.'));
  await expect(generateText({ model, prompt, abortSignal: stop.signal })).rejects.toMatchObject({
    name: 'AbortError',
  });

  const onError = vi.fn();
  await streamText({
    model: modelOf([new Error('Broken.')]).model,
    prompt,
    onError,
  }).consumeStream();
  expect(onError.mock.calls[0][0].error.message).toBe('Broken.');
});
