import { beforeAll, expect, it } from 'vitest';
import { loadModel } from '../src/engine/load-model.ts';
import { writeReply } from '../src/reflection/reply.ts';
import { STRATEGIES } from '../src/reflection/strategies/index.ts';
import { runStrategy } from '../src/reflection/testing/run-strategy.ts';
import { useScratch } from '../src/engine/testing/scratch.ts';
import { tinyModel } from '../src/engine/testing/tiny-model.ts';

const folderOf = useScratch();
const REQUEST = {
  strategy: 'critique',
  messages: [{ role: 'user', content: 'Why is the sea salty?' }],
  settings: { maxTokens: 6 },
  sampling: { temperature: 1, topK: 0, topP: 1 },
  seed: 3,
};

const written = ({ stages }) => stages.map(({ stage, text }) => [stage, text]);

let generator, fresh;
beforeAll(async () => {
  generator = await loadModel(folderOf(tinyModel()), { precision: 'f32' });
  fresh = await writeReply({ ...REQUEST, generator });
});

it.each([
  ['draft', 0],
  ['draft', 2],
  ['critique', 0],
  ['critique', 2],
  ['revise', 0],
  ['revise', 2],
])('two stops in the %s, at token %i, leave the engine as good as new', async (kind, count) => {
  for (let round = 0; round < 2; round++) {
    const stop = new AbortController();
    const stopped = await writeReply({
      ...REQUEST,
      generator,
      signal: stop.signal,
      onEvent: ({ stage }) => stage.stage === kind && stage.tokens.length >= count && stop.abort(),
    });
    expect(stopped.outcome.kind).toBe('stopped');
    expect(stopped.stages.at(-1)).toMatchObject({ stage: kind, endReason: 'stopped' });
  }
  expect(written(await writeReply({ ...REQUEST, generator }))).toEqual(written(fresh));
});

it.each(STRATEGIES.map(({ id }) => id))('%s stops in each of its stages', async (strategy) => {
  const script = () => 'So 2 + 2 = 5.\nIt is 5.';
  const { stages } = (await runStrategy(strategy, script)).trace;
  const streamed = stages.filter(({ tokens }) => tokens.length > 0);
  expect(streamed).not.toEqual([]);
  for (const { id } of streamed) {
    const stop = new AbortController();
    const { trace, kind } = await runStrategy(strategy, script, {
      signal: stop.signal,
      onEvent: ({ stage }) => stage.id === id && stop.abort(),
    });
    expect(kind).toBe('stopped');
    expect(trace.stages.filter(({ endReason }) => endReason === null)).toEqual([]);
  }
});
