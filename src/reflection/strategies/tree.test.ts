import { describe, expect, it } from 'vitest';
import { runStrategy } from '../testing/run-strategy.ts';
import { scriptedModel } from '../testing/scripted-model.ts';
import { fullText } from '../trace.ts';

const critic = () =>
  scriptedModel((prompt) => ({
    text: '?',
    rivals: { '?': prompt.includes('Good') ? { Yes: 0.9, No: 0.1 } : { Yes: 0.4, No: 0.6 } },
  }));
const run = (script, request = {}) =>
  runStrategy('tree', script, { critic: critic(), settings: { samples: 3 }, ...request });

/** The stages from the root down to the answer. */
function lineOf({ stages, answerId }, id = answerId) {
  const stage = stages.find((candidate) => candidate.id === id);
  return stage ? [...lineOf({ stages }, stage.parentId), stage] : [];
}

describe('tree', () => {
  const SCRIPT = ['Fair.\nEnd', 'Good.\nUnread', 'Good, 2 + 2 = 5.\n', 'Done', 'Other'];

  it('follows the step that the critic favours, and never one with a wrong sum', async () => {
    const saved = new Map();
    const onEvent = ({ stage }) => saved.set(fullText(stage), stage.value);
    const { trace, answer, kind, prompts } = await run(SCRIPT, { onEvent });
    expect([answer, kind]).toEqual(['Good.\nDone', 'revised']);
    expect(lineOf(trace).map(({ stage }) => stage)).toEqual(['draft', 'step', 'step', 'revise']);
    expect(prompts.slice(3)).toEqual([`${prompts[0]}Good.\n`, `${prompts[0]}Fair.\n`]);
    expect(saved.get('Good.\n')).toBeCloseTo(0.9);
    expect(saved.get('Good, 2 + 2 = 5.\n')).toBe(0);
  });

  it('keeps the draft when nothing beats it, and rates a repeated step once', async () => {
    const { trace, answer, kind, kinds } = await run(['Fair', 'Fair', 'Same']);
    expect([answer, kind]).toEqual(['Fair', 'kept']);
    expect(kinds).toBe('draft step step step rate rate revise');
    expect(trace.stages[2].value).toBeCloseTo(0.4);
  });

  it('prefers a sound path to a faulty draft', async () => {
    const { answer, reason } = await run(['2 + 2 = 5', '2 + 2 = 4', '']);
    expect(answer).toBe('2 + 2 = 4');
    expect(reason).toMatch(/fewer faults/);
  });

  it('writes the rest of a long answer in its last step', async () => {
    const { trace } = await run(() => 'A.\nB.\nC.\nD.\nE.\nF.');
    expect(lineOf(trace).slice(1, -1).map(fullText)).toEqual([
      'A.\n',
      'B.\n',
      'C.\n',
      'D.\nE.\nF.',
    ]);
  });

  it('gives the same ids and seeds however slow the critic is', async () => {
    const slow = critic();
    const { render } = slow;
    slow.render = async (messages) => {
      if (messages[1].content.includes('Fair')) await new Promise((done) => setTimeout(done));
      return render(messages);
    };
    const shape = ({ trace }) => trace.stages.map((s) => [s.id, s.parentId, s.seed, s.text]);
    expect(shape(await run(SCRIPT, { critic: slow }))).toEqual(shape(await run(SCRIPT)));
  });

  it('does not let a base model go on to the next question', async () => {
    const next = 'Question: And now?';
    const { answer } = await run(['Fair', `Good.\n${next}`, '', next, next], {
      info: { chatStops: ['\nQuestion:'] },
    });
    expect(answer).toBe('Good.\n');
  });
});
