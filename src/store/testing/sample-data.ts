import { planExperiment } from '../../lab/experiments/plan.ts';
import { runExperiment } from '../../lab/experiments/runner.ts';
import { choice } from '../../lab/experiments/testing/made-up-run.ts';
import { judgeTrace } from '../../lab/insights/judge.ts';
import { handInFile, parseHandIn } from '../../lab/probes/classroom/hand-in.ts';
import { setupAt } from '../../lab/probes/playground/problems.ts';
import { scriptedProbe } from '../../lab/probes/testing/scripted-probe.ts';
import { asking, rowOf } from '../../lab/tuning/testing/made-up-rows.ts';
import { SHIPPED } from '../../reflection/gate/calibration.ts';
import { runStrategy } from '../../reflection/testing/run-strategy.ts';
import { scriptedModel } from '../../reflection/testing/scripted-model.ts';
import { answerOf } from '../../reflection/trace.ts';
import recordings from '../../ui/recorded/traces.recorded.json' with { type: 'json' };
import {
  addMessage,
  openBranch,
  renameConversation,
  updateMessage,
} from '../chat/conversations.ts';
import { saveRating } from '../chat/ratings.ts';
import { saveJudgement } from '../insights/judgements.ts';
import { loadChatRecord, saveBaseline } from '../insights/replies.ts';
import { addMemory, loadRecallable, saveEmbedding } from '../memory/memories.ts';
import { addClassFiles, probeStore } from '../runs/probes.ts';
import { experimentStore } from '../runs/runs.ts';
import { recordUse, saveCalibration } from '../settings/calibrations.ts';
import { savePreferences } from '../settings/preferences.ts';
import { addSource } from '../sources/sources.ts';
import { loadTrace, saveTrace } from '../traces.ts';
import { createSet, saveBuildPlan } from '../tuning/sets.ts';

/** Puts something in every table, as the app would. src/store/fixtures.test.ts says what. */
export async function storeSampleData() {
  await storeChat();
  await saveBaseline((await loadChatRecord()).replies, 'All models, all strategies', {});
  await storeExperiment();
  await storeProbe();
  await storeTuning();
  await addMemory({ question: 'Which day is the recycling collected?', text: 'Thursday.' });
  await saveEmbedding((await loadRecallable())[0], new Float32Array(384).fill(0.05));
  const generator = { id: 'test/scripted', revision: 'main', device: 'wasm', precision: null };
  await savePreferences({
    theme: 'dark',
    threshold: 2.5,
    systemPrompt: 'Be brief.',
    house: { glossary: [{ term: 'pupil', avoid: ['kid'] }], forbidden: ['cheap'], guideline: '' },
    generator,
    usedModels: [generator],
  });
  await saveCalibration({
    ...SHIPPED[0],
    model: 'test/scripted',
    precision: 'f32',
    source: 'Sums',
  });
}

/** A recorded reply, then a second question with an edit beside it. The first of those is open. */
async function storeChat() {
  async function exchange(id, parentId, question, reply) {
    const [conversationId, replyId] = ['chat', `${id}-reply`];
    const stages = reply.stages.map((stage) => ({ ...stage, promptId: id }));
    const trace = { ...reply, id: replyId, promptId: id, stages };
    const asked = await addMessage({ id, conversationId, parentId, role: 'user', text: question });
    const text = answerOf(trace);
    await addMessage({ id: replyId, conversationId, parentId: id, role: 'assistant', text });
    await saveTrace(trace);
    await recordUse(stages[0].model, trace);
    return asked;
  }
  const { question, trace } = recordings.find(({ question }) => question.includes('France'))!;
  const sum = await runStrategy('auto', ['6 × 7 = 48', ''], { question: 'What is 6 × 7?' });
  const greeting = await runStrategy('none', ['你好 👋🏽'], { question: 'Greet me.' });
  await exchange('capital', null, question, trace);
  const asked = await exchange('sum', 'capital-reply', 'What is 6 × 7?', sum.trace);
  await exchange('greeting', 'capital-reply', 'Greet me.', greeting.trace);
  await openBranch(asked);
  await updateMessage('sum-reply', { chosenId: sum.trace.answerId });
  await saveRating({ traceId: 'sum-reply', stageId: 's1', thumb: 'down', note: 'Off by six' });
  const judge = scriptedModel(() => 'It multiplies rightly.');
  await saveJudgement(
    await judgeTrace(judge, await loadTrace('sum-reply'), asking('What is 6 × 7?')),
  );
  await addSource('chat', {
    name: 'notes.md',
    passages: [{ text: 'Paris is on the Seine.', line: 1 }],
  });
  await renameConversation('chat', 'Capitals and sums');
}

async function storeExperiment() {
  const items = [
    { id: 'a', input: 'What is 2 + 2?', target: '4' },
    { id: 'b', input: 'What is 2 + 3?', target: '5' },
  ];
  const experiment = await planExperiment(
    {
      questions: { name: 'sums.csv', set: { items, databases: [] }, scorer: 'number' },
      limit: null,
      seed: 0,
      models: [choice('test/scripted')],
      critic: null,
      strategies: ['verify'],
      grid: {},
      maxTokens: 16,
    },
    null!,
  );
  const model = scriptedModel(() => 'It is 4.');
  await experimentStore.add(experiment, { file: 'sums.csv', words: [] });
  await runExperiment({
    experiment,
    finished: [],
    sql: null!,
    loadModels: async () => ({ generator: model, critic: model }),
    save: (item) => experimentStore.saveItem(experiment.id, item),
  });
}

/** A data set with one row, and a file that is half taught. */
async function storeTuning() {
  await saveBuildPlan(await createSet('Sums', [rowOf()]), {
    name: 'sums.txt',
    instructions: [{ id: 'next', prompt: asking('What is 3 + 3?') }],
    student: choice('test/scripted'),
    teacher: null,
    maxTokens: 16,
  });
}

async function storeProbe() {
  const triggers = ['none', 'Wait,'];
  const models = [choice('test/SmolLM2-135M')];
  const { probe, finished, results } = await scriptedProbe({ limit: 1, models, triggers });
  await probeStore.add(probe, null);
  await probeStore.saveItem(probe.id, finished[0]);
  await probeStore.overrule([probe.id, 0, results[0].itemId], 'wrong', 1, true);

  const { text } = handInFile({ student: 'Desk 7', savedAt: 1, probe, results });
  await addClassFiles([parseHandIn('desk-7.json', text)]);

  const source = { task: 'word-problems', level: 1, problem: 1 };
  const setup = setupAt(source, { triggers: ['Hold on,'], mode: 'raw', maxTokens: null });
  localStorage.setItem('probe-by-hand', JSON.stringify({ setup, setAside: null }));
}
