// The geometry and structure behind the entropy chart, the search tree and the view of thinking.
import { parentOf, stagesOf } from '../../../reflection/stages.ts';
import { sectionsOf } from '../../../reflection/text/tags.ts';
import { fullText, versionsOf, type Stage, type Trace } from '../../../reflection/trace.ts';

/** One SVG path for all the bars, in a box that is one unit wide per token and one unit high. */
export function barsPath(bits: readonly number[], top: number): string {
  const bar = (value: number, index: number): string =>
    value > 0 ? `M${index + 0.1} 1V${(1 - value / top).toFixed(4)}h0.8V1z` : '';
  return bits.map(bar).join('');
}

/** A spent budget sets a huge threshold, which would squash the score if the axis included it. */
const MAX_AXIS_BITS = 12;

/** The end of the gauge's axis: a whole number a little above the score and nearby thresholds. */
export function gaugeTop(score: number, ...thresholds: number[]): number {
  const near = thresholds.filter((bits) => bits <= Math.max(MAX_AXIS_BITS, score * 3));
  return Math.max(4, Math.ceil(Math.max(score, ...near) * 1.25));
}

export interface TreeNode {
  stage: Stage;
  /** Null for a first step. */
  parent: TreeNode | null;
  depth: number;
  column: number;
  /** The centre of the node, as a fraction of the row's width. */
  x: number;
  /** Whether the step is on the best path, from which a version of the answer was made. */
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

/** The node that a key moves to, which is `node` itself at an edge. Other keys give undefined. */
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

/** Whether a stage is a step of a search, or a check or rating of one. */
export function isOfSearch(stage: Stage, trace: Trace): boolean {
  if (stage.stage === 'check') return parentOf(stage, trace)?.stage === 'step';
  return stage.stage === 'step' || stage.stage === 'rate';
}

interface ThoughtSection {
  heading: string | null;
  text: string;
  /** The offset of the text in the whole thought. */
  start: number;
}

/** Plain thinking gets no heading, because its panel is already labelled. */
const HEADINGS: Record<string, string | null> = {
  think: null,
  thinking: null,
  reflection: 'Reflection',
  output: 'Output',
};

/** Splits a thought at its tags, which become headings. */
export function thoughtSectionsOf(thought: Stage): ThoughtSection[] {
  const whole = fullText(thought);
  return sectionsOf(whole, { tags: Object.keys(HEADINGS), answerTag: null })
    .map(({ tag, start, end }) => {
      const text = whole.slice(start, end).trimStart();
      return { heading: tag && HEADINGS[tag], text: text.trimEnd(), start: end - text.length };
    })
    .filter(({ text }) => text);
}
