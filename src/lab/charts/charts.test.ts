import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expandArms } from '../experiments/arms.ts';
import { madeUpGrid, madeUpRun } from '../experiments/testing/made-up-run.ts';
import { flowChart } from './flow.ts';
import { paretoChart } from './pareto.ts';

const { summary } = madeUpGrid();
const PAGE = { width: 340, interactive: true };
const all = (svg, pattern) => [...svg.matchAll(pattern)].map((match) => match.slice(1));

describe('paretoChart', () => {
  it('makes each arm a button in the colours of the page', () => {
    const svg = paretoChart(summary, 'compute', PAGE);
    const marks = all(svg, /role="button" tabindex="0"[^>]* aria-label="(.*?)" data-arm="(\d+)"/g);
    expect(marks.map(([, index]) => Number(index))).toEqual([...summary.arms.keys()]);
    expect(marks[0][0]).toBe(
      'none: 32.5% (26.4% to 39.3%), 1.00 times the compute, on the frontier',
    );
    expect(marks[6][0]).toMatch(/^rounds \(3 rounds\): .*4\.90 times the compute$/);
    expect(svg).not.toMatch(/"#[0-9a-f]{6}"/);
  });

  it('stands alone on white otherwise', () => {
    const svg = paretoChart(summary, 'latencyMs', { width: 720, interactive: false });
    expect(svg).toContain('<rect width="100%" height="100%" fill="#ffffff"/>');
    expect(svg).not.toMatch(/var\(|role="button"/);
  });

  it('labels every arm, inside the chart and clear of the others, wherever arms lie', () => {
    const arm = fc.record({
      label: fc.stringMatching(/^[a-zW ]{1,40}$/),
      accuracy: fc.constantFrom(0, 0.5, 0.51, 1),
      compute: fc.constantFrom(0, 1, 1.01, 4, 300),
    });
    const arms = fc.array(arm, { minLength: 1, maxLength: 32, size: 'max' });
    const property = fc.property(arms, fc.constantFrom(340, 720), (given, width) => {
      const placed = given.map((each) => {
        const interval = { low: each.accuracy * 0.9, high: 0.1 + each.accuracy * 0.9 };
        return { ...each, interval };
      });
      const svg = paretoChart({ ...summary, arms: placed }, 'compute', { ...PAGE, width });
      const boxes = all(svg, /<rect x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)"/g)
        .map((box) => box.map(Number))
        .map(([x, y, wide, high]) => ({ x, y, right: x + wide - 0.02, bottom: y + high - 0.02 }));
      const touching = (a) =>
        boxes.filter((b) => a.x < b.right && b.x < a.right && a.y < b.bottom && b.y < a.bottom);
      expect(svg).not.toMatch(/NaN|Infinity/);
      expect(boxes.map((box) => touching(box).length)).toEqual(given.map(() => 1));
      expect(boxes.filter(({ x, right }) => x < 0 || right > width)).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('flowChart', () => {
  it('has a button with its count for each move that happened, and for each total', () => {
    const paths = [[0, 1, 1], [0, 1, 0], [1]];
    const credit = ({ item, arm }) => (arm ? paths[item] : paths[item][0]);
    const svg = flowChart(madeUpRun({ count: 3, credit }).summary.arms[1], PAGE);
    expect(all(svg, /aria-label="([^"]*)" data-round="(\d)" data-transition="(\w+)"/g)).toEqual([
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
    expect(flowChart(arms[1], PAGE)).toMatch(/^<svg [^>]*width="340"/);
  });
});

it('says so where there is nothing to draw', () => {
  expect(flowChart(summary.arms[0], PAGE)).toContain('>No answer was revised.<');
  expect(paretoChart({ ...summary, arms: [] }, 'compute', PAGE)).toContain('>No item has');
});
