import 'fake-indexeddb/auto';
import { freshBrowser } from './testing/browser.ts';
import { beforeEach, afterEach, expect, test, vi } from 'vitest';
import type { TraceEvent } from '../reflection/session.ts';
import type { Trace } from '../reflection/trace.ts';
import { stageOf, tokensOf, traceOf } from './testing/made-up.ts';
import { autosave, followTrace, loadTrace, saveStage, saveTrace, whileWriting } from './traces.ts';

beforeEach(freshBrowser);
afterEach(() => vi.restoreAllMocks());

const running = () =>
  traceOf('t', [stageOf('s1', 'Half an', { endReason: null })], { outcome: null });

test('a trace comes back whole, with more than nine stages in order', async () => {
  const stages = Array.from({ length: 12 }, (_, index) =>
    stageOf(`s${index + 1}`, `stage ${index}`, { lead: tokensOf('kept', ' lead') }),
  );
  await saveTrace(traceOf('t', stages));
  await saveTrace(traceOf('other', [stageOf('s1', 'other')]));
  expect(await loadTrace('t')).toEqual(traceOf('t', stages));
  expect(await loadTrace('missing')).toBeNull();
});

test('a stage is saved as it stood at the call, and a later save replaces it', async () => {
  const trace = running();
  const saved = saveStage(trace, trace.stages[0]);
  trace.stages[0].text += ' answer';
  trace.answerId = null;
  await saved;
  expect(await loadTrace('t')).toMatchObject({ answerId: 's1', stages: [{ text: 'Half an' }] });
  await saveStage(trace, trace.stages[0]);
  expect((await loadTrace('t'))?.stages).toMatchObject([{ text: 'Half an answer' }]);
});

test('a running trace opens as interrupted only once nobody is writing it', async () => {
  await whileWriting('t', async () => {
    await saveTrace(running());
    expect(await loadTrace('t')).toEqual(running());
  });
  expect(await loadTrace('t')).toMatchObject({
    outcome: { kind: 'stopped' },
    stages: [{ text: 'Half an', endReason: 'stopped' }],
  });
});

test('following a trace reports it until its writer is done', async () => {
  const seen: (Trace | null)[] = [];
  let followed!: Promise<void>;
  await whileWriting('t', async () => {
    await saveTrace(running());
    followed = followTrace('t', (trace) => seen.push(trace), new AbortController().signal);
    await vi.waitUntil(() => seen.length > 0);
    await saveTrace(traceOf('t', [stageOf('s1', 'Whole')]));
  });
  await followed;
  expect([seen[0], seen.at(-1)]).toEqual([running(), traceOf('t', [stageOf('s1', 'Whole')])]);
});

test('autosave saves at each end of a stage, and once a second between', () => {
  const savedAt: number[] = [];
  const listener = autosave(() => savedAt.push(Date.now()));
  const emit = (type: TraceEvent['type'], now: number) => {
    vi.spyOn(Date, 'now').mockReturnValue(now);
    listener({ type } as TraceEvent);
  };
  emit('stage-began', 0);
  for (let now = 100; now <= 2500; now += 100) emit('token', now);
  emit('stage-ended', 2501);
  expect(savedAt).toEqual([0, 1000, 2000, 2501]);
});
