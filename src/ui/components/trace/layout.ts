import { parentOf, stagesOf } from '../../../reflection/stages.ts';
import { sectionsOf } from '../../../reflection/text/tags.ts';
import { fullText, versionsOf, type Stage, type Trace } from '../../../reflection/trace.ts';

/** One path for all the bars, in a box one unit wide for each token and one unit high. */
export function barsPath(bits: readonly number[], top: number): string {
  const bar = (value: number, index: number): string =>
    value > 0 ? `M${index + 0.1} 1V${(1 - value / top).toFixed(4)}h0.8V1z` : '';
  return bits.map(bar).join('');
}

/** A spent budget sets a threshold out of all reach, which must not flatten the score. */
const FURTHEST_MARK = 12;

/** A round end for the gauge, with some room after the score and the thresholds near it. */
export function gaugeTop(score: number, ...thresholds: number[]): number {
  const near = thresholds.filter((bits) => bits <= Math.max(FURTHEST_MARK, score * 3));
  return Math.max(4, Math.ceil(Math.max(score, ...near) * 1.25));
}

export interface TreeNode {
  stage: Stage;
  /** Null for a first step. */
  parent: TreeNode | null;
  depth: number;
  /** The place in its row, and the middle of that place as a share of the row's width. */
  column: number;
  x: number;
  /** Whether it is on the path that a version of the answer was made from. */
  lit: boolean;
}

/** The steps of a search, a row for each depth. Rows keep their parents' order, so no lines cross. */
export function rowsOf(trace: Trace): TreeNode[][] {
  const steps = stagesOf(trace, 'step');
  const ids = new Set(steps.map(({ id }) => id));
  const parentIdOf = ({ parentId }: Stage): string | null =>
    ids.has(parentId ?? '') ? parentId : null;
  const lit = new Set<string>();
  let last = versionsOf(trace).findLast(parentIdOf);
  while ((last &&= parentOf(last, trace))) lit.add(last.id);

  const rows: TreeNode[][] = [];
  for (let parents: (TreeNode | null)[] = [null]; ; parents = rows.at(-1)!) {
    const children = parents.flatMap((parent) =>
      steps
        .filter((stage) => parentIdOf(stage) === (parent?.stage.id ?? null))
        .map((stage) => ({ stage, parent, depth: rows.length, lit: lit.has(stage.id) })),
    );
    if (children.length === 0) return rows;
    const place = (column: number): number => (column + 0.5) / children.length;
    rows.push(children.map((child, column) => ({ ...child, column, x: place(column) })));
  }
}

/** Where a key leads from `node`: undefined for a key that does not move, and itself at an edge. */
export function neighbour(rows: TreeNode[][], node: TreeNode, key: string): TreeNode | undefined {
  const row = rows[node.depth];
  const children = rows.at(node.depth + 1)?.filter(({ parent }) => parent === node) ?? [];
  const moves: Record<string, TreeNode | undefined> = {
    ArrowLeft: row[node.column - 1] ?? node,
    ArrowRight: row[node.column + 1] ?? node,
    ArrowUp: node.parent ?? node,
    ArrowDown: children.find(({ lit }) => lit) ?? children.at(0) ?? node,
    Home: row[0],
    End: row.at(-1),
  };
  return moves[key];
}

/** Whether a stage is a step of a search, or an opinion of one. */
export function isOfSearch(stage: Stage, trace: Trace): boolean {
  if (stage.stage === 'check') return parentOf(stage, trace)?.stage === 'step';
  return stage.stage === 'step' || stage.stage === 'rate';
}

interface Passage {
  heading: string | null;
  text: string;
  /** Where the text stands in the thought. */
  start: number;
}

/** Thinking needs no heading under a fold that says so. */
const HEADINGS: Record<string, string | null> = {
  think: null,
  thinking: null,
  reflection: 'Reflection',
  output: 'Output',
};

/** A thought as a person would read it, with headings in place of tags. */
export function passagesOf(thought: Stage): Passage[] {
  const whole = fullText(thought);
  return sectionsOf(whole, { tags: Object.keys(HEADINGS), answerTag: null })
    .map(({ tag, start, end }) => {
      const text = whole.slice(start, end).trimStart();
      return { heading: tag && HEADINGS[tag], text: text.trimEnd(), start: end - text.length };
    })
    .filter(({ text }) => text);
}
