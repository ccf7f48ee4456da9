import type { Canvas } from '../../charts/canvas.ts';
import type { Point } from '../../charts/placement.ts';
import { markup, type Markup } from '../../experiments/exports/markup.ts';

export const MARK_RADIUS = 5;

// Seven shapes in three colours give each of 21 triggers a mark of its own.
const SHAPES = [
  'm-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0z',
  'm-4 -4h8v8h-8z',
  'm0 -5.5l5.5 9.5h-11z',
  'm0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z',
  'm0 5.5l5.5 -9.5h-11z',
  'm5.5 0l-9.5 5.5v-11z',
  'm-5.5 0l9.5 5.5v-11z',
];

export function triggerColour({ colours }: Canvas, trigger: number): string {
  return [colours.blue, colours.orange, colours.ink][trigger % 3];
}

/** What we measured is solid and coloured. */
export function triggerMark(canvas: Canvas, trigger: number, { x, y }: Point): Markup {
  const shape = SHAPES[trigger % SHAPES.length];
  return markup`<path d="M${x} ${y}${shape}" fill="${triggerColour(canvas, trigger)}" stroke="${canvas.colours.ground}"/>`;
}

export function triggerLine(canvas: Canvas, trigger: number, through: Point[]): Markup {
  return line(through, markup`stroke="${triggerColour(canvas, trigger)}" stroke-width="1.5"`);
}

/** What the paper published is hollow, grey and dashed. */
export function referenceMark({ colours }: Canvas, family: number, { x, y }: Point): Markup {
  return markup`<path d="M0 0${SHAPES[family]}" transform="translate(${x} ${y}) scale(0.7)" fill="${colours.ground}" stroke="${colours.soft}" stroke-width="1.75"/>`;
}

export function referenceLine({ colours }: Canvas, through: Point[]): Markup {
  return line(through, markup`stroke="${colours.soft}" stroke-dasharray="4 3"`);
}

/** In the order in which each family first comes. */
export function byFamily<T extends { family: string }>(points: T[]): T[][] {
  const families = [...new Set(points.map(({ family }) => family))];
  return families.map((name) => points.filter(({ family }) => family === name));
}

function line(through: Point[], stroke: Markup): Markup {
  const points = through.map(({ x, y }) => markup`${x},${y} `);
  return markup`<polyline points="${points}" fill="none" ${stroke}/>`;
}
