import fc from 'fast-check';
import { DOMParser } from 'linkedom';
import { describe, expect, it } from 'vitest';
import { expandArms } from '../experiments/arms.ts';
import { madeUpGrid, madeUpRun } from '../experiments/testing/made-up-run.ts';
import { referencesFor } from '../probes/published.ts';
import { metricsOf } from '../probes/summary.ts';
import { madeUpTraining } from '../probes/testing/training-run.ts';
import { SERIES } from '../probes/training.ts';
import { scoreChart } from './calibration.ts';
import { LINE_HEIGHT, textWidth } from './figure.ts';
import { flowChart } from './flow.ts';
import { thumbsChart } from './insights.ts';
import { metricsChart } from './metrics.ts';
import { paretoChart } from './pareto.ts';
import { trainingChart } from './training.ts';

const document = new DOMParser().parseFromString('<svg/>', 'image/svg+xml');
const PHONE = { document, width: 340, target: 'page' };
const FILE = { document, width: 720, target: 'file' };

const all = ({ svg }, selector) => [...svg.querySelectorAll(selector)];
const numberAt = (node, name) => Number(node.getAttribute(name));
const buttonsOf = (figure, ...names) =>
  all(figure, '[role=button][tabindex="0"]').map((node) =>
    ['aria-label', ...names.map((name) => `data-${name}`)].map((name) => node.getAttribute(name)),
  );
const wordsOf = (figure) =>
  all(figure, 'text')
    .flatMap((text) => [...text.childNodes].map((line) => line.textContent))
    .join(' ');
const positionOf = (node) =>
  node
    .getAttribute('transform')
    .match(/-?[\d.]+/g)
    .map(Number);

const { summary } = madeUpGrid();

describe('paretoChart', () => {
  it('makes each arm a button in the colours of the page', () => {
    const figure = paretoChart(summary, 'compute', PHONE);
    const buttons = buttonsOf(figure, 'arm');
    expect(buttons.map(([, arm]) => Number(arm))).toEqual([...summary.arms.keys()]);
    expect(buttons[0][0]).toBe(
      'none: 32.5% (26.4% to 39.3%), 1.00 times the compute, on the frontier',
    );
    expect(buttons[6][0]).toMatch(/^rounds \(3 rounds\): .*4\.90 times the compute$/);
    expect(figure.svg.getAttribute('role')).toBe('group');
    expect(all(figure, '[aria-label]')).toHaveLength(buttons.length);
    expect(figure.svg.outerHTML).not.toMatch(/"#[0-9a-f]{6}"|<style/);
  });

  it('stands alone on white as a file', () => {
    const figure = paretoChart(summary, 'latencyMs', FILE);
    expect(figure.svg.firstChild.getAttribute('fill')).toBe('#ffffff');
    expect(wordsOf(figure)).toMatch(/^Accuracy against latency/);
    expect(figure.svg.outerHTML).not.toMatch(/var\(|role="button"/);
  });

  it('labels every arm, inside the chart and clear of the others, wherever arms lie', () => {
    const arm = fc.record({
      label: fc.stringMatching(/^[a-zW][a-zW ]{0,39}$/),
      accuracy: fc.constantFrom(0, 0.5, 0.51, 1),
      compute: fc.constantFrom(0, 1, 1.01, 4, 300),
    });
    const arms = fc.array(arm, { minLength: 1, maxLength: 32, size: 'max' });
    const property = fc.property(arms, fc.constantFrom(340, 720), (given, width) => {
      const placed = given.map((each) => {
        const interval = { low: each.accuracy * 0.9, high: 0.1 + each.accuracy * 0.9 };
        return { ...each, interval };
      });
      const figure = paretoChart({ ...summary, arms: placed }, 'compute', { ...PHONE, width });
      const boxes = all(figure, 'text[data-arm]').map((text) => {
        const [[x, y], size] = [positionOf(text), textWidth(text.textContent)];
        const before = { start: 0, middle: 0.5, end: 1 }[
          text.parentNode.getAttribute('text-anchor') ?? 'middle'
        ];
        const left = x - before * size;
        return { left, top: y, right: left + size, bottom: y + LINE_HEIGHT - 0.02 };
      });
      const touching = (a) =>
        boxes.filter(
          (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
        );
      expect(figure.svg.outerHTML).not.toMatch(/NaN|Infinity|⚠/);
      expect(boxes.map((box) => touching(box).length)).toEqual(given.map(() => 1));
      expect(boxes.filter(({ left, right }) => left < 0 || right > width)).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('flowChart', () => {
  it('has a button with its count for each move that happened, and for each total', () => {
    const paths = [[0, 1, 1], [0, 1, 0], [1]];
    const credit = ({ item, arm }) => (arm ? paths[item] : paths[item][0]);
    const figure = flowChart(madeUpRun({ count: 3, credit }).summary.arms[1], PHONE);
    expect(buttonsOf(figure, 'round', 'transition')).toEqual([
      ['Round 1: 1 item stayed right', '1', 'stayedRight'],
      ['Round 1: 2 items went from wrong to right', '1', 'fixed'],
      ['Round 2: 2 items stayed right', '2', 'stayedRight'],
      ['Round 2: 1 item went from right to wrong', '2', 'broken'],
      ['Draft: 1 item right', '0', 'right'],
      ['Draft: 2 items wrong', '0', 'wrong'],
      ['After round 1: 3 items right', '1', 'right'],
      ['After round 1: 0 items wrong', '1', 'wrong'],
      ['After round 2: 2 items right', '2', 'right'],
      ['After round 2: 1 item wrong', '2', 'wrong'],
    ]);
  });

  it('fits eight rounds on a phone', () => {
    const { arms } = madeUpGrid({ arms: expandArms(['rounds'], { rounds: [8] }) }).summary;
    expect(numberAt(flowChart(arms[1], PHONE).svg, 'width')).toBe(340);
  });
});

describe('metricsChart', () => {
  /** Of ten items, some are right and explicit, some right and implicit, and the rest wrong. */
  function arm(label, explicit, implicit) {
    const cases = Array.from({ length: 10 }, (_, at) => ({
      item: {},
      continuation: {
        verdict: at < explicit + implicit ? 'right' : 'other',
        classified: at < explicit,
      },
    }));
    return { label, ...metricsOf(cases) };
  }

  it('stacks explicit and implicit up to accuracy, and names the bar and metric of each part', () => {
    const arms = [{ label: 'Not begun', ...metricsOf([]) }, arm('None', 0, 0), arm('Wait', 1, 3)];
    const figure = metricsChart(arms, 'accuracy', PHONE);
    expect(buttonsOf(figure, 'bar', 'metric').map(([, ...data]) => data)).toEqual([
      ['2', 'explicitAccuracy'],
      ['2', 'implicitAccuracy'],
    ]);
    const [explicit, implicit] = all(figure, '[role=button]');
    const width = numberAt(explicit, 'width');
    expect(numberAt(implicit, 'x')).toBeCloseTo(numberAt(explicit, 'x') + width, 1);
    expect(numberAt(implicit, 'width')).toBeCloseTo(3 * width, 1);
    expect(wordsOf(figure)).toContain('None: 0.0% Wait: 40.0%');
    expect(wordsOf(figure)).not.toContain('Not begun');
  });

  it('keeps a trigger as text', () => {
    const { svg } = metricsChart([arm('"><script>', 2, 0)], 'explicitRate', PHONE);
    expect(svg.outerHTML).not.toContain('<script');
  });
});

describe('trainingChart', () => {
  const UNKNOWN = { id: 'me/mine-1B', revision: 'main' };
  const source = { kind: 'task', task: 'word-problems', level: 1 };
  const references = referencesFor({ protocol: 'maths', reflection: 'situational', source });
  const sizes = madeUpTraining([...SERIES[0].models, ...SERIES[1].models, UNKNOWN]);
  const xsOf = (figure) =>
    all(figure, '[role=button]').map((node) => numberAt(node, 'cx') || positionOf(node)[0]);

  it('makes each point a button, side by side where compute is the same', () => {
    const figure = trainingChart(sizes, 'accuracy', references, PHONE);
    const buttons = buttonsOf(figure, 'model', 'trigger');
    expect(buttons).toHaveLength(12);
    expect(buttons[6]).toEqual([
      'SmolLM2-135M, “Wait,”: 5.0% (1.4% to 16.5%) of 40, at log compute 21.21',
      '0',
      '1',
    ]);
    expect(new Set(xsOf(figure)).size).toBe(12);
    expect(figure.svg.outerHTML).not.toMatch(/"#[0-9a-f]{6}"/);
  });

  it('says what is published, on which items, and what is left out', () => {
    const figure = trainingChart(sizes, 'accuracy', references, FILE);
    expect(figure.svg.outerHTML).toContain('<title>Published: Qwen2.5-0.5B, 6.9%</title>');
    expect(wordsOf(figure)).toMatch(/on gsm8k_adv: other items.* Qwen2.5-0.5B to .* OLMo-2-7B, 1%/);
    expect(wordsOf(figure)).toContain('mine-1B is not shown: its training tokens are not known.');
  });

  it('cites only what was published for the metric, and nothing unless asked', () => {
    const rates = trainingChart(sizes, 'explicitRate', references, FILE).svg.outerHTML;
    expect(rates).toContain('Published: OLMo-2-7B at 100% of its training, 54.8%');
    expect(rates).not.toContain('Qwen');
    expect(trainingChart(sizes, 'accuracy', null, FILE).svg.outerHTML).not.toContain('Published');
  });

  it('keeps the marks of one model and many triggers inside the plot, and their words as text', () => {
    const triggers = Array.from({ length: 16 }, (_, at) => `<b>${at}`);
    const points = madeUpTraining([SERIES[0].models[0]], triggers);
    for (const cited of [references, null]) {
      const figure = trainingChart(points, 'accuracy', cited, PHONE);
      const { left, right } = figure.frame;
      expect(xsOf(figure).filter((x) => x >= left && x <= right)).toHaveLength(16);
      expect(figure.svg.outerHTML).not.toMatch(/<b>|NaN/);
    }
  });

  it('says why there is nothing to show', () => {
    const figure = trainingChart(madeUpTraining([UNKNOWN]), 'accuracy', references, FILE);
    expect(wordsOf(figure)).toContain('No model has a point. mine-1B is not shown');
  });
});

it.each([[[0, 0, 0]], [[0.2, 1.5, 3]], [[0.01, 7.3]]])(
  'scoreChart counts every draft of %j, on an axis that holds them all',
  (scores) => {
    const figure = scoreChart(
      scores.map((score, at) => ({ score, wrong: at > 0 })),
      PHONE,
    );
    const { x, y, left, right } = figure.frame;
    const height = all(figure, 'rect').reduce((sum, bar) => sum + numberAt(bar, 'height'), 0);
    expect(height).toBeCloseTo(y(0) - y(scores.length));
    expect(x(0)).toBe(left);
    expect(x(Math.max(...scores))).toBeLessThanOrEqual(right);
  },
);

it('thumbsChart names no day twice, even for a single day', () => {
  const day = { x: new Date(2026, 2, 30).getTime(), y: 0.5, low: 0.1, high: 0.9, description: '' };
  const days = wordsOf(thumbsChart([day], 'day', PHONE)).match(/\d+ Mar/g);
  expect(days.length).toBeGreaterThan(1);
  expect(new Set(days).size).toBe(days.length);
});

it('a chart says so where there is nothing to draw', () => {
  expect(wordsOf(flowChart(summary.arms[0], PHONE))).toBe('No answer was revised.');
  expect(wordsOf(paretoChart({ ...summary, arms: [] }, 'compute', PHONE))).toMatch(/^No item has/);
  expect(wordsOf(metricsChart([], 'accuracy', PHONE))).toContain('no continuation to count');
});
