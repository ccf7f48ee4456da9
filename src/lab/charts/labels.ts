// Places labels beside points, which Plot does not do. All measures are in pixels.

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Label extends Point {
  width: number;
  height: number;
}

const STEP = 6;
// A label goes this much further to stay off a line.
const LINE_PENALTY = 40;
// A label goes this much further to avoid being nearer to another point than to its own.
const MISLEADING_PENALTY = 50;

/**
 * Gives each label the free place nearest to its point. No label covers another, or a mark, or
 * leaves the area; one for which there is no such place gets null.
 */
export function placeLabels(
  labels: Label[],
  area: Box,
  obstacles: { marks: Box[]; lines: Box[] },
): (Box | null)[] {
  const taken = [...obstacles.marks];
  return labels.map((label) => {
    let best: Box | null = null;
    let minCost = Infinity;
    for (const box of placesFor(label, area)) {
      // A label reads best level with its point, on the right.
      const offCentre = Math.abs((box.top + box.bottom) / 2 - label.y);
      let cost = distance(label, box) + offCentre / 4 + (box.left < label.x ? 3 : 0);
      if (cost >= minCost || taken.some((other) => overlap(box, other))) continue;
      if (obstacles.lines.some((line) => overlap(box, line))) cost += LINE_PENALTY;
      const own = distance(label, box);
      if (labels.some((other) => distance(other, box) < own - 2)) cost += MISLEADING_PENALTY;
      if (cost < minCost) [best, minCost] = [box, cost];
    }
    if (best) taken.push(best);
    return best;
  });
}

export function nearestIn(box: Box, { x, y }: Point): Point {
  return {
    x: Math.min(Math.max(x, box.left), box.right),
    y: Math.min(Math.max(y, box.top), box.bottom),
  };
}

export function distance(point: Point, box: Box): number {
  const nearest = nearestIn(box, point);
  return Math.hypot(nearest.x - point.x, nearest.y - point.y);
}

/** The box around two points, with a margin. */
export function boxAround(a: Point, b: Point, margin: number): Box {
  return {
    left: Math.min(a.x, b.x) - margin,
    top: Math.min(a.y, b.y) - margin,
    right: Math.max(a.x, b.x) + margin,
    bottom: Math.max(a.y, b.y) + margin,
  };
}

/** The boxes around the segments of a line. */
export function boxesAlong(line: Point[], margin: number): Box[] {
  return line.slice(1).map((point, at) => boxAround(line[at], point, margin));
}

function* placesFor({ y, width, height }: Label, area: Box): Generator<Box> {
  // One row of places is exactly level with the point.
  const level = y - height / 2;
  const first = level - Math.floor((level - area.top) / STEP) * STEP;
  for (let top = first; top + height <= area.bottom; top += STEP) {
    for (let left = area.left; left + width <= area.right; left += STEP / 2) {
      yield { left, top, right: left + width, bottom: top + height };
    }
  }
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
