import { scaleLinear } from 'd3-scale';
import { markup, type Markup } from '../experiments/exports/markup.ts';
import { itemCount, percent } from '../runs/labels.ts';
import { groupsBy, type Merged } from '../probes/classroom/merge.ts';
import { METRIC_IDS, METRICS, type Metric, type Metrics } from '../probes/summary.ts';
import { Canvas, LINE_HEIGHT, PADDING, textWidth, type ChartOptions } from './canvas.ts';

interface ClassChartOptions extends ChartOptions {
  /** One for each arm. */
  labels: string[];
  /** What was run, for a chart that stands alone. */
  caption?: string;
  /** The name of a student to mark out. */
  marked?: string | null;
}

interface Row {
  /** An index into the class's arms. */
  arm: number;
  label: string;
  pooled: Metrics;
  students: { name: string; own: Metrics }[];
}

const TITLE = 'The class’s four metrics, pooled with 95% intervals, and for each student';
const LEAST_PANEL_WIDTH = 210;
const PANEL_GAP = 56;
/** Beside the last panel, for its last tick's label. */
const RIGHT_MARGIN = 24;
const ROW_HEIGHT = 44;
const PIXELS_A_TICK = 50;
const DOT_RADIUS = { least: 2.5, most: 9 };
const LEFT = PADDING + DOT_RADIUS.most;
const LEAST_SPAN = 0.1;

/** A panel for each metric. An interactive mark carries `data-arm` and `data-metric`. */
export function classChart({ summary, students }: Merged, options: ClassChartOptions): string {
  const canvas = new Canvas(options);
  const rows = summary.arms
    .map((pooled, arm): Row => {
      const all = students.map(({ name, arms }) => ({ name, own: arms[arm] }));
      return { arm, label: options.labels[arm], pooled, students: all.filter(({ own }) => own.n) };
    })
    .filter(({ pooled }) => pooled.n > 0);
  if (rows.length === 0) return canvas.notice(TITLE, 'There is no continuation to count.');

  const across = [4, 2].find((count) => canvas.width >= count * LEAST_PANEL_WIDTH) ?? 1;
  const panels = new Panels(canvas, rows, across, options.marked ?? null);
  const content = [panels.key()];
  for (let first = 0; first < METRIC_IDS.length; first += across) {
    content.push(panels.band(METRIC_IDS.slice(first, first + across)));
  }
  const [caption, height] = canvas.paragraph(PADDING, panels.y - 6, options.caption ?? '');
  return canvas.svg(TITLE, panels.y + height, markup`${content}${caption}`);
}

/** Draws from the top down. All panels have one scale. */
class Panels {
  y = PADDING;
  private readonly canvas: Canvas;
  private readonly rows: Row[];
  private readonly marked: string | null;
  private readonly step: number;
  private readonly scale: (share: number) => number;
  private readonly ticks: number[];

  constructor(canvas: Canvas, rows: Row[], across: number, marked: string | null) {
    [this.canvas, this.rows, this.marked] = [canvas, rows, marked];
    this.step = (canvas.width - LEFT - RIGHT_MARGIN + PANEL_GAP) / across;
    const most = rows
      .flatMap(({ pooled, students }) =>
        METRIC_IDS.flatMap((id) => [
          pooled.intervals[id].high,
          ...students.map(({ own }) => own[id]),
        ]),
      )
      .reduce((a, b) => Math.max(a, b), LEAST_SPAN);
    const width = this.step - PANEL_GAP;
    const count = Math.floor(width / PIXELS_A_TICK);
    const scale = scaleLinear([0, most], [0, width]).nice(count);
    [this.scale, this.ticks] = [scale, scale.ticks(count)];
  }

  key(): Markup {
    const { canvas, marked } = this;
    const entries: [string, (x: number, y: number) => Markup][] = [
      ['Pooled, with its 95% interval', (x, y) => this.diamond(x, x - 9, x + 9, y)],
      ['Students; larger where several agree', (x, y) => this.dot(x, y, 2)],
    ];
    if (marked !== null) entries.push([marked, (x, y) => this.ring(x, y)]);
    let x = PADDING;
    const drawn = entries.map(([name, sample]) => {
      const width = textWidth(name) + 30;
      if (x > PADDING && x + width > canvas.width)
        [x, this.y] = [PADDING, this.y + LINE_HEIGHT + 2];
      const left = x;
      x += width;
      return [sample(left + 9, this.y + 8), canvas.text(left + 24, this.y + 8, name)];
    });
    this.y += LINE_HEIGHT + PADDING;
    return markup`${drawn}`;
  }

  /** Some metrics side by side, with each arm's name once above them all. */
  band(metrics: Metric[]): Markup {
    const { canvas } = this;
    const { ink } = canvas.colours;
    const inEach = (draw: (metric: Metric, left: number) => Markup): Markup[] =>
      metrics.map((metric, at) => draw(metric, LEFT + at * this.step));
    const headings = inEach((metric, left) =>
      canvas.text(left, this.y + 8, METRICS[metric].label, { colour: ink, bold: true }),
    );
    this.y += LINE_HEIGHT + 6;
    const rows = this.rows.map((row) => {
      const name = `${row.label} · ${itemCount(row.pooled.n)}`;
      const [label, height] = canvas.paragraph(LEFT, this.y, name);
      this.y += height + 2;
      const cells = inEach((metric, left) => this.cell(row, metric, left));
      this.y += ROW_HEIGHT;
      return [label, cells];
    });
    const axes = inEach(
      (_, left) =>
        markup`${this.ticks.map((share) =>
          canvas.text(left + this.scale(share), this.y, `${Math.round(share * 100)}%`, {
            anchor: 'middle',
          }),
        )}`,
    );
    this.y += LINE_HEIGHT + 6;
    return markup`${[headings, rows, axes]}`;
  }

  private cell({ arm, label, pooled, students }: Row, metric: Metric, left: number): Markup {
    const { canvas, y } = this;
    const x = (share: number): number => left + this.scale(share);
    const grid = this.ticks.map((share) => markup`M${x(share)} ${y}v${ROW_HEIGHT - 10}`);
    const dots = groupsBy(students, ({ own }) => percent(own[metric])).map((alike) => {
      const share = alike[0].own[metric];
      const names = alike.map(({ name }) => name);
      const ring = names.some((name) => name === this.marked) && this.ring(x(share), y + 24);
      return markup`<g><title>${percent(share)}: ${names.join(', ')}</title>${this.dot(x(share), y + 24, alike.length)}${ring}</g>`;
    });
    const { low, high } = pooled.intervals[metric];
    const mark = canvas.mark(
      `${label}, pooled ${METRICS[metric].label.toLowerCase()}: ${percent(pooled[metric])} (${percent(low)} to ${percent(high)}) of ${pooled.n}`,
      markup`data-arm="${arm}" data-metric="${metric}"`,
      this.diamond(x(pooled[metric]), x(low), x(high), y + 8),
    );
    const base = markup`M${left} ${y + ROW_HEIGHT - 10}h${this.step - PANEL_GAP}`;
    return markup`<path d="${grid}${base}" stroke="${canvas.colours.grid}"/>${dots}${mark}`;
  }

  private diamond(x: number, from: number, to: number, y: number): Markup {
    const { blue } = this.canvas.colours;
    return markup`<path d="M${from} ${y - 3}v6m0 -3H${to}m0 -3v6" fill="none" stroke="${blue}" stroke-width="1.5"/><path d="M${x} ${y - 6}l6 6l-6 6l-6 -6z" fill="${blue}"/>`;
  }

  /** Its area follows the number of students. */
  private dot(x: number, y: number, count: number): Markup {
    const radius = Math.min(DOT_RADIUS.most, DOT_RADIUS.least * Math.sqrt(count));
    return markup`<circle cx="${x}" cy="${y}" r="${radius}" fill="${this.canvas.colours.soft}" fill-opacity="0.75"/>`;
  }

  private ring(x: number, y: number): Markup {
    return markup`<circle cx="${x}" cy="${y}" r="6" fill="none" stroke="${this.canvas.colours.orange}" stroke-width="2.5"/>`;
  }
}
