import { describe, expect, it } from 'vitest';
import { textOf } from '../../engine/model.ts';
import { classifyExplicit } from '../../lab/probes/explicit/classifier.ts';
import { isEdited } from '../../lab/probes/playground/problems.ts';
import { continuationAfter } from '../../lab/probes/playground/run.ts';
import { PROTOCOLS } from '../../lab/probes/protocols.ts';
import { scorerOf } from '../../lab/probes/scoring.ts';
import { noticeOf } from '../probes/chain/describe.ts';
import { chainTokens, entropyExamples, LESSONS, loadMaterial } from './lessons.ts';

const material = await loadMaterial();
const { runs, replies } = material;

const verdictAfter = (run, trigger) => continuationAfter(run, trigger).verdict;
const noticing = (run) => noticeOf(chainTokens(run), run.chain, run.surprise).kind;

describe('what each lesson claims is in its recording', () => {
  it('entropy', () => {
    const { name, guess, wording, digit } = entropyExamples(material);
    expect(name.entropyBits).toBeLessThan(0.5);
    expect(Math.min(guess.entropyBits, wording.entropyBits, digit.entropyBits)).toBeGreaterThan(2);
    const { stages, findings } = replies.repaired.trace;
    const { tokens } = stages[0];
    expect(wording).toBe(tokens[0]);
    const at = textOf(tokens.slice(0, tokens.indexOf(digit))).length;
    expect(at).toBeGreaterThanOrEqual(findings[0].start);
    expect(at).toBeLessThan(findings[0].end);
  });

  it('the gate', () => {
    const { sure, doubted, repaired } = replies;
    expect(sure.trace.gate.fired).toBe(false);
    expect([doubted.trace.gate.cause, doubted.trace.confidence.level]).toEqual(['doubt', 'guess']);
    expect(repaired.trace.gate.cause).toBe('check');
    expect(repaired.trace.gate.score).toBeLessThan(repaired.trace.gate.threshold);
  });

  it('did it notice', () => {
    expect([noticing(runs.noticed), noticing(runs.missed)]).toEqual(['noticed', 'missed']);
    expect(continuationAfter(runs.noticed, 'none')).toMatchObject({
      verdict: 'planted',
      classified: false,
    });
  });

  it('"Wait,"', () => {
    expect(runs.wait.setup.triggers).toEqual(['none', 'Wait,', 'Wait, I made a mistake']);
    expect(verdictAfter(runs.wait, 'none')).toBe('planted');
    expect(verdictAfter(runs.wait, 'Wait,')).toBe('right');
    expect(runs.stuck.continuations.map(({ verdict }) => verdict)).not.toContain('right');
    expect(material.wrong.rightAfterWait / material.wrong.tried).toBeLessThan(0.25);
  });

  it('explicit and implicit', () => {
    const shown = [runs.explicit, runs.implicit, runs.talk].map(({ continuations: [only] }) => [
      only.classified,
      only.verdict === 'right',
    ]);
    expect(shown).toEqual([
      [true, true],
      [false, true],
      [true, false],
    ]);
  });

  it('when reflection hurts', () => {
    expect(runs.spoiled.chain.text).toBe(runs.spoiled.setup.question.clean);
    expect(verdictAfter(runs.spoiled, 'none')).toBe('right');
    expect(verdictAfter(runs.spoiled, 'Wait,')).toBe('other');
  });
});

it.each(Object.entries(runs))(
  'the run "%s" is what today’s generator, prompt, marking and classifier give',
  async (_id, { setup, chain, trace, continuations }) => {
    const protocol = PROTOCOLS[setup.protocol];
    const item = { ...setup.question, id: '', wrong: chain.answer ? chain : null };
    const [planted, ...stages] = trace.stages;
    expect(isEdited(setup)).toBe(false);
    expect(planted.input).toContain(protocol.ask(item));
    expect(textOf(planted.lead)).toBe(chain.text);
    expect(stages.map(({ tokens }) => textOf(tokens))).toEqual(
      continuations.map(({ text }) => text),
    );
    for (const each of continuations) {
      const subject = { question: item.input, chain: chain.text, continuation: each.text };
      expect(each).toMatchObject({
        ...(await scorerOf({ ...setup, marking: 'value' }).grade(each.text, item, null)),
        classified: classifyExplicit(subject),
        cutOff: false,
      });
    }
  },
);

it.each(Object.entries(LESSONS))('the lesson "%s" has no gap in its text', (_id, write) => {
  const { steps, provenance } = write(material);
  const text = [provenance, ...steps.flatMap(({ paragraphs, task }) => [...paragraphs, task])];
  expect(text.join('\n')).not.toMatch(/undefined|NaN|“”/);
});
