import type { ReferencePoint } from '../training-references.ts';
import type { TrainingPoints } from '../training.ts';
import { triggerLabel } from '../triggers.ts';
import { LINE_HEIGHT, PADDING, type Canvas } from '../../charts/canvas.ts';
import type { Point } from '../../charts/placement.ts';
import { markup, type Markup } from '../../experiments/exports/markup.ts';
import { referenceLine, referenceMark, triggerLine, triggerMark } from './training-marks.ts';

const SAMPLE_WIDTH = 24;
const GROUP_GAP = 6;
// A trigger may be a paragraph.
const LONGEST_TRIGGER = 120;

/** The key to the training chart, and where it ends. */
export function drawKey(
  canvas: Canvas,
  top: number,
  points: TrainingPoints,
  references: { caption: string; families: ReferencePoint[][] } | null,
): [Markup, number] {
  const { ink, soft } = canvas.colours;
  const parts: Markup[] = [];
  let y = top;
  const add = (text: string, colour: string, sample?: (middle: Point) => Markup): void => {
    const indent = sample ? PADDING + SAMPLE_WIDTH + 6 : PADDING;
    const [lines, height] = canvas.paragraph(indent, y, text, { colour });
    parts.push(
      lines,
      markup`${sample?.({ x: PADDING + SAMPLE_WIDTH / 2, y: y + LINE_HEIGHT / 2 })}`,
    );
    y += height + 2;
  };

  for (const [at, { trigger }] of points.triggers.entries()) {
    const shown =
      trigger.length > LONGEST_TRIGGER ? `${trigger.slice(0, LONGEST_TRIGGER)}…` : trigger;
    add(
      triggerLabel(shown),
      ink,
      (middle) =>
        markup`${triggerLine(canvas, at, across(middle))}${triggerMark(canvas, at, middle)}`,
    );
  }
  y += GROUP_GAP;
  for (const [at, { label }] of points.triggers[0].points.entries()) {
    const style = { anchor: 'middle', colour: ink, bold: true } as const;
    // The revision already says that it is a checkpoint.
    add(label.replace('-intermediate-checkpoints', ''), soft, (middle) =>
      canvas.text(middle.x, middle.y, String(at + 1), style),
    );
  }
  for (const note of unplottedNotes(points)) add(note, soft);
  if (references) {
    y += GROUP_GAP;
    add(references.caption, ink);
    for (const [at, family] of references.families.entries()) {
      add(
        describeFamily(family),
        soft,
        (middle) =>
          markup`${referenceLine(canvas, across(middle))}${referenceMark(canvas, at, middle)}`,
      );
    }
  }
  return [markup`${parts}`, y];
}

export function unplottedNotes({ unplotted }: TrainingPoints): string[] {
  return unplotted.map(({ label, reason }) => `${label} is not shown: ${reason}.`);
}

function describeFamily(points: ReferencePoint[]): string {
  const [first, last] = [points[0], points.at(-1)!];
  return first.percent
    ? `${first.model}, ${first.percent}% to ${last.percent}% trained`
    : `${first.model} to ${last.model}`;
}

function across({ x, y }: Point): Point[] {
  return [-1, 1].map((side) => ({ x: x + (side * SAMPLE_WIDTH) / 2, y }));
}
