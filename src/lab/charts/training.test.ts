import { describe, expect, it } from 'vitest';
import { madeUpTraining } from '../probes/testing/training-run.ts';
import { referencesFor } from '../probes/published.ts';
import { SERIES } from '../probes/training.ts';
import { trainingChart } from './training.ts';

const PHONE = { width: 340, interactive: true };
const UNKNOWN = { id: 'me/mine-1B', revision: 'main' };
const source = { kind: 'task', task: 'word-problems', level: 1 };
const references = referencesFor({ protocol: 'maths', reflection: 'situational', source });
const sizes = madeUpTraining([...SERIES[0].models, ...SERIES[1].models, UNKNOWN]);

const all = (svg, pattern) => [...svg.matchAll(pattern)].map((match) => match.slice(1));
const wordsOf = (svg) => all(svg, /<text[^>]*>(.*?)</g).join(' ');
const placesOf = (svg) =>
  all(svg, /data-trigger="\d+">.*?d="M([\d.-]+) ([\d.-]+)/g).map((place) => place.map(Number));

describe('trainingChart', () => {
  it("makes each point a button in the page's colours, side by side where compute is the same", () => {
    const svg = trainingChart(sizes, 'accuracy', references, PHONE);
    const marks = all(svg, /aria-label="([^"]*)" data-model="(\d+)" data-trigger="(\d+)"/g);
    expect(marks).toHaveLength(12);
    expect(marks[6]).toEqual([
      'SmolLM2-135M, “Wait,”: 5.0% (1.4% to 16.5%) of 40, at log compute 21.21',
      '0',
      '1',
    ]);
    expect(new Set(placesOf(svg).map(([x]) => x)).size).toBe(12);
    expect(svg).not.toMatch(/"#[0-9a-f]{6}"/);
  });

  it('says what is published, on which items, and what is left out', () => {
    const svg = trainingChart(sizes, 'accuracy', references);
    expect(svg).toContain('<title>Published: Qwen2.5-0.5B, 6.9%</title>');
    expect(wordsOf(svg)).toMatch(/on gsm8k_adv: other items.* Qwen2.5-0.5B to .* OLMo-2-7B, 1%/);
    expect(wordsOf(svg)).toContain('mine-1B is not shown: its training tokens are not known.');
  });

  it('cites only what was published for the metric, and nothing unless asked', () => {
    const rates = trainingChart(sizes, 'explicitRate', references);
    expect(rates).toContain('Published: OLMo-2-7B at 100% of its training, 54.8%');
    expect(rates).not.toContain('Qwen');
    expect(trainingChart(sizes, 'accuracy', null)).not.toContain('Published');
  });

  it('keeps the marks of one model and many triggers inside the plot, and their words as text', () => {
    const triggers = Array.from({ length: 16 }, (_, at) => `<b>${at}`);
    const points = madeUpTraining([SERIES[0].models[0]], triggers);
    for (const cited of [references, null]) {
      const svg = trainingChart(points, 'accuracy', cited, PHONE);
      expect(placesOf(svg).filter(([x]) => x >= 48 && x <= 324)).toHaveLength(16);
      expect(svg).not.toMatch(/<b>|NaN/);
    }
  });

  it('says why there is nothing to show', () => {
    const svg = trainingChart(madeUpTraining([UNKNOWN]), 'accuracy', references);
    expect(wordsOf(svg)).toContain('No model has a point. mine-1B is not shown');
  });
});
