import { expect, it } from 'vitest';
import { Fault } from '../../engine/fault.ts';
import { STRATEGIES } from '../../reflection/strategies/index.ts';
import { runStrategy } from '../../reflection/testing/run-strategy.ts';
import { otlpChunks } from './otel.ts';

async function exported(records, withText = false) {
  let text = '';
  for await (const piece of otlpChunks(records, { withText })) text += piece;
  const spans = JSON.parse(text).resourceSpans[0].scopeSpans[0].spans;
  return { text, spans };
}

const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

it('writes a span for the reply, and one within it for each stage', async () => {
  const { trace } = await runStrategy('critique', ['Four.', 'Wrong.', 'Five.']);
  Object.assign(trace.stages[1], { promptTokens: 5, cachedTokens: 20, latencyMs: 1.5 });
  const { spans } = await exported([{ trace, conversationId: 'chat' }]);
  const [root, draft, critique, revision] = spans;
  expect(spans.map(({ name }) => name)).toEqual([
    'invoke_agent critique',
    ...Array(3).fill('chat test/scripted'),
  ]);
  expect(`${root.traceId} ${root.spanId}`).toMatch(/^[\da-f]{32} [\da-f]{16}$/);
  expect(critique).toMatchObject({
    parentSpanId: root.spanId,
    links: [{ spanId: draft.spanId }],
    startTimeUnixNano: draft.endTimeUnixNano,
  });
  expect(root.endTimeUnixNano).toBe(revision.endTimeUnixNano);
  expect(attributesOf(critique)).toMatchObject({
    'gen_ai.conversation.id': 'chat',
    'gen_ai.usage.input_tokens': '25',
    'gen_ai.usage.cache_read.input_tokens': '20',
    'gen_ai.usage.output_tokens': '6',
  });
});

it('holds no text of anyone’s unless it is asked to', async () => {
  const [question, house] = [
    'Is SECRET 2 + 2?',
    { glossary: [], forbidden: ['SECRET'], guideline: '' },
  ];
  const records = [];
  for (const { id } of STRATEGIES) {
    const { trace } = await runStrategy(id, () => 'SECRET: 2 + 2 = 5.', { question, house });
    const readings = [{ first: 'draft', winner: 'draft', revisionChance: 0, reason: 'SECRET' }];
    records.push({
      trace: { ...trace, messages: [{ role: 'user', content: question }] },
      ratings: [{ stageId: 's1', thumb: 'down', note: 'SECRET', ratedAt: 1 }],
      judgement: { readings, judgedAt: 1 },
    });
  }
  records.push(await runStrategy('none', [new Fault('engine-died', 'SECRET')]));
  const { text, spans } = await exported(records);
  expect(text).not.toMatch(/SECRET|2 \+ 2/);
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(spans.length);
  expect(spans.at(-1).status).toEqual({ code: 2 });
  expect(attributesOf(spans.at(-1))['error.type']).toBe('engine-died');

  const [, draft] = (await exported(records, true)).spans;
  expect(JSON.parse(attributesOf(draft)['gen_ai.output.messages'])).toEqual([
    {
      role: 'assistant',
      finish_reason: 'stop',
      parts: [{ type: 'text', content: 'SECRET: 2 + 2 = 5.' }],
    },
  ]);
  expect(draft.events.map(attributesOf).at(-1)).toMatchObject({
    'gen_ai.evaluation.name': 'thumb',
    'gen_ai.evaluation.explanation': 'SECRET',
  });
});

it('is valid with no trace at all', async () => {
  expect((await exported([])).spans).toEqual([]);
});
