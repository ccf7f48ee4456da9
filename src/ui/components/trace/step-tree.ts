import { versionsOf, type Stage, type Trace } from '../../../reflection/trace.ts';
import { parentOf, stagesOf } from './stages.ts';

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
