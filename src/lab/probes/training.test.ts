import { describe, expect, it } from 'vitest';
import { madeUpTraining } from './testing/training-run.ts';
import { SERIES, trainingTokensOf } from './training.ts';

const modelOf = (name) => {
  const [id, revision = 'main'] = name.split('@');
  return { id, revision };
};

describe('trainingTokensOf', () => {
  it.each([
    ['HuggingFaceTB/SmolLM2-360M-Instruct', 4e12],
    ['onnx-community/SmolLM2-135M-ONNX', 2e12],
    ['C:\\models\\SmolLM2-1.7B', 11e12],
    ['HuggingFaceTB/SmolLM2-135M-intermediate-checkpoints@step-1200000', 1_258_291_200_000],
    ['HuggingFaceTB/SmolLM2-1.7B-intermediate-checkpoints@step-125000', 262_144_000_000],
    ['HuggingFaceTB/SmolLM2-135M-intermediate-checkpoints', null],
    ['HuggingFaceTB/SmolLM2-135M-intermediate-checkpoints@step-0', null],
    ['allenai/OLMo-2-0425-1B@stage1-step140000-tokens294B', 294e9],
    ['allenai/OLMo-2-0425-1B@stage2-ingredient3-step23852-tokens51B', 4e12],
    ['allenai/OLMo-2-1124-13B', 5e12],
    ['allenai/OLMo-2-1124-13B@0123abc', null],
    ['Qwen/Qwen2.5-0.5B', 18e12],
    ['mlc-ai/Qwen3-0.6B-q4f16_1-MLC', 36e12],
    ['Qwen/Qwen2.5-Coder-0.5B', null],
    ['HuggingFaceTB/SmolLM-135M', null],
  ])('of %s is %s', (name, tokens) => {
    expect(trainingTokensOf(modelOf(name))).toBe(tokens);
  });

  it("puts the person's figure first", () => {
    expect(trainingTokensOf({ ...modelOf('Qwen/Qwen2.5-0.5B'), trainingTokens: 5e9 })).toBe(5e9);
  });
});

describe('SERIES', () => {
  it('gives each model the tokens that its name tells, in rising order', () => {
    for (const { models } of SERIES) {
      const told = models.map(({ id, revision }) => trainingTokensOf({ id, revision }));
      expect(models.map(({ trainingTokens }) => trainingTokens)).toEqual(
        told.sort((a, b) => a - b),
      );
    }
  });

  it('runs from the first public checkpoint of each size to the last', () => {
    const ends = SERIES.slice(2).map(({ models }) => [models[0].revision, models.at(-1).revision]);
    expect(ends).toEqual([
      ['step-240000', 'step-1920000'],
      ['step-160000', 'step-2560000'],
      ['step-125000', 'step-5125000'],
    ]);
  });
});

describe('trainingPoints', () => {
  it("gives each trigger its models' metrics, by rising compute", () => {
    const models = ['a/SmolLM2-360M', 'a/SmolLM2-135M'].map(modelOf);
    const [, { trigger, points }] = madeUpTraining(models).triggers;
    expect(trigger).toBe('Wait,');
    expect(points).toMatchObject([
      { modelIndex: 1, n: 40, accuracy: 0.1, explicitAccuracy: 0.05, explicitRate: 0.5 },
      { modelIndex: 0, accuracy: 0.05 },
    ]);
    expect(10 ** points[0].logCompute / (6 * 135e6 * 2e12)).toBeCloseTo(1, 9);
    expect(points[0].intervals.accuracy.high).toBeGreaterThan(0.2);
  });

  it('joins the sizes of one kind, and the revisions of one model', () => {
    const models = [0, 1, 2, 3].flatMap((at) => SERIES[at].models.slice(0, 2));
    const { points } = madeUpTraining(models).triggers[0];
    const families = points.toSorted((a, b) => a.modelIndex - b.modelIndex).map((p) => p.family);
    expect(families.map((name) => families.indexOf(name))).toEqual([0, 0, 2, 2, 4, 4, 6, 6]);
  });

  it('lists the models that have no point, with the reason', () => {
    const sizeless = { ...modelOf('a/SmolLM2-1.7B'), parameters: 0 };
    const models = [...['me/mine-1B', 'a/SmolLM2-135M'].map(modelOf), sizeless];
    const { triggers, unplotted } = madeUpTraining(models, ['Wait,'], [1]);
    expect(triggers[0].points).toEqual([]);
    expect(unplotted.map(({ label, reason }) => `${label}: ${reason}`)).toEqual([
      'mine-1B: its training tokens are not known',
      'SmolLM2-135M: it has no continuation to count',
      'SmolLM2-1.7B: its number of parameters is not known',
    ]);
  });
});
