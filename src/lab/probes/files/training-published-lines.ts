import { percent } from '../../experiments/labels.ts';
import type { ReferencePoint } from '../training-references.ts';
import { LINE_HEIGHT, textWidth, type Canvas } from '../../charts/canvas.ts';
import { boxAround, distance, placeLabels, type Box, type Point } from '../../charts/placement.ts';
import { markup, type Markup } from '../../experiments/exports/markup.ts';
import { referenceLine, referenceMark } from './training-marks.ts';

export type Published = ReferencePoint & Point & { share: number };

// A name further off would seem to be another point's, so it is left to the key.
const FURTHEST_NAME = 10;

/** The paper's points, family by family. Their names stay clear of all that is `taken`. */
export function drawPublished(
  canvas: Canvas,
  families: Published[][],
  taken: Box[],
  plot: Box,
): Markup {
  // A line of checkpoints is named once. A line of sizes is named at both ends.
  const named = families.flatMap((family) =>
    family[0].percent ? family.slice(-1) : [family[0], family.at(-1)!],
  );
  const boxes = placeLabels(
    named.map(({ x, y, model }) => ({ x, y, width: textWidth(model), height: LINE_HEIGHT })),
    { ...plot, left: plot.left + 2, right: plot.right + 14 },
    {
      marks: [...families.flat().map((point) => boxAround(point, point, 5)), ...taken],
      lines: families.flatMap((family) =>
        family.slice(1).map((point, at) => boxAround(family[at], point, 0)),
      ),
    },
  );
  const names = named.map((point, at) => {
    const box = boxes[at];
    if (!box || distance(point, box) > FURTHEST_NAME) return null;
    const [x, y] = [(box.left + box.right) / 2, box.top + LINE_HEIGHT / 2];
    return canvas.text(x, y, point.model, { anchor: 'middle' });
  });
  const marks = families.map((family, at) =>
    family.map((point) => {
      const when = point.percent ? ` at ${point.percent}% of its training` : '';
      const description = `Published: ${point.model}${when}, ${percent(point.share)}`;
      return markup`<g><title>${description}</title>${referenceMark(canvas, at, point)}</g>`;
    }),
  );
  return markup`${[families.map((family) => referenceLine(canvas, family)), names, marks]}`;
}
