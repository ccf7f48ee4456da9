import 'fake-indexeddb/auto';
import * as v from 'valibot';
import { beforeEach, expect, it } from 'vitest';
import { judgeTrace } from '../../lab/insights/judge.ts';
import { runStrategy } from '../../reflection/testing/run-strategy.ts';
import { scriptedModel } from '../../reflection/testing/scripted-model.ts';
import { ROW_SCHEMAS } from '../backup/rows.ts';
import { addMessage, deleteConversation } from '../chat/conversations.ts';
import { turnsBefore } from '../chat/history.ts';
import { freshBrowser } from '../testing/browser.ts';
import { saveTrace } from '../traces.ts';
import { deriveFacts } from './facts.ts';
import { loadJudgements, saveJudgement, unjudgedIds } from './judgements.ts';

beforeEach(freshBrowser);

it('queues a revised reply once, and its judgement goes with its conversation', async () => {
  await addMessage({ id: 'q', conversationId: 'c', parentId: null, role: 'user', text: 'Sum?' });
  const traces = [];
  for (const strategy of ['none', 'critique']) {
    const { trace } = await runStrategy(strategy, ['4', 'Wrong.', '5'], { traceId: strategy });
    const reply = { id: trace.id, parentId: 'q', role: 'assistant', text: '5' };
    await addMessage({ ...reply, conversationId: 'c' });
    await saveTrace(trace);
    await deriveFacts([trace.id]);
    traces.push(trace);
  }
  expect(await unjudgedIds()).toEqual(['critique']);
  const turns = await turnsBefore('critique');
  expect(turns).toEqual([{ role: 'user', content: 'Sum?' }]);

  const judge = scriptedModel(() => ' so.');
  const judgement = await judgeTrace(judge, traces[1], turns);
  await saveJudgement(judgement);
  expect(await unjudgedIds()).toEqual([]);
  expect(v.parse(ROW_SCHEMAS.judgements, (await loadJudgements(['critique']))[0])).toEqual(
    judgement,
  );

  await deleteConversation('c');
  await saveJudgement(judgement);
  expect(await loadJudgements(['critique'])).toEqual([]);
});
