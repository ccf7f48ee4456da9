// What all charts share. A chart is a function from data and `ChartOptions` to a `Figure`, which a
// page shows as it is and an export serialises. Observable Plot is large, so import charts lazily.
import * as Plot from '@observablehq/plot';
import { signedPoints } from '../runs/labels.ts';
import type { Box } from './labels.ts';

export interface ChartOptions {
  /** The page's document, or linkedom's. */
  document: Plot.Context['document'];
  /** In pixels. The height follows from the content. */
  width: number;
  /**
   * `page` and `report` take their colours and font from the stylesheet, and only on a `page` are
   * marks buttons. A `file` stands alone on white, under its title.
   */
  target: 'page' | 'report' | 'file';
}

/** A plot's area and its scales, from data to pixels. */
export interface Frame extends Box {
  x(value: number): number;
  y(value: number): number;
}

interface LegendEntry {
  text: string;
  colour?: string;
  bold?: boolean;
  /** The sample before the text is any of these. */
  line?: Plot.RuleYOptions;
  dot?: Plot.DotOptions;
  number?: number;
}

/** Becomes a mark's `data-*` attributes, which tell the page what was clicked. */
type MarkData = Record<string, string | number>;

const FONT_SIZE = 12;
export const LINE_HEIGHT = 16;
export const PADDING = 12;
export const MARGINS = { marginTop: 36, marginRight: 24, marginBottom: 46, marginLeft: 52 };
/** The scale of an axis whose values are already pixels. */
export const PIXELS: Plot.ScaleOptions = { type: 'identity', axis: null };

const MIN_WIDTH = 280;
const MIN_SHARE_SPAN = 0.1;
const PIXELS_PER_TICK = 80;
const SAMPLE_WIDTH = 20;

// Blue against orange stays distinct under every common kind of colour blindness.
const FILE_COLOURS = {
  ground: '#ffffff',
  ink: '#1f1e1c',
  soft: '#5f5c56',
  grid: '#e8e6e1',
  blue: '#2a5db0',
  orange: '#b85a00',
};
const THEME_COLOURS: typeof FILE_COLOURS = {
  ground: 'var(--card)',
  ink: 'var(--ink)',
  soft: 'var(--ink-soft)',
  grid: 'var(--line)',
  blue: 'var(--draft)',
  orange: 'var(--doubt)',
};

/**
 * One SVG element, in which plots and text are stacked from the top down. Plot's own titles and
 * legends are HTML, which an SVG file cannot hold.
 */
export class Figure {
  readonly svg: Plot.Context['ownerSVGElement'];
  readonly width: number;
  readonly colours: typeof FILE_COLOURS;
  /** The frame of the last `plot`. */
  frame: Frame | null = null;
  readonly #options: ChartOptions;
  #height = 0;
  #plotTop = 0;

  constructor(title: string, options: ChartOptions) {
    const isFile = options.target === 'file';
    this.#options = options;
    this.width = Math.max(MIN_WIDTH, options.width);
    this.colours = isFile ? FILE_COLOURS : THEME_COLOURS;
    this.svg = this.#element('svg', {
      role: 'img',
      'aria-label': title,
      width: this.width,
      color: this.colours.soft,
      fill: 'currentColor',
      'font-size': FONT_SIZE,
      'text-anchor': 'middle',
      ...(isFile && { 'font-family': "Helvetica, Arial, 'Liberation Sans', sans-serif" }),
    });
    if (!isFile) return;
    this.svg.append(this.#element('rect', { width: '100%', height: '100%', fill: '#ffffff' }));
    this.space().legend([{ text: title, colour: this.colours.ink, bold: true }]);
  }

  /** Adds a plot with two labelled axes. */
  plot(height: number, x: Plot.ScaleOptions, y: Plot.ScaleOptions, marks: Plot.Markish[]): Frame {
    const { marginTop, marginRight, marginBottom, marginLeft } = MARGINS;
    const ticks = Math.max(2, Math.floor((this.width - marginLeft) / PIXELS_PER_TICK));
    this.#plotTop = this.#height;
    const plot = this.add({
      ...MARGINS,
      height: marginTop + height + marginBottom,
      x: { ticks, labelAnchor: 'center', labelArrow: 'none', labelOffset: 39, ...x },
      y: { ticks: 5, tickSize: 0, tickPadding: 8, ...y, label: null },
      marks: [
        Plot.gridY({ ticks: 5, stroke: this.colours.grid, strokeOpacity: 1 }),
        Plot.text([y.label ?? ''], { frameAnchor: 'top-left', dx: PADDING - marginLeft, dy: -26 }),
        marks,
      ],
    });
    return (this.frame = {
      x: plot.scale('x')!.apply,
      y: plot.scale('y')!.apply,
      left: marginLeft,
      top: marginTop,
      right: this.width - marginRight,
      bottom: marginTop + height,
    });
  }

  /** Draws over the last `plot`, in the pixels of its frame. */
  overlay(marks: Plot.Markish[]): void {
    this.#draw({ x: PIXELS, y: PIXELS, marks }, this.#plotTop);
  }

  /** Adds any plot below what is there. */
  add(options: Plot.PlotOptions & { height: number }): Plot.Plot {
    const plot = this.#draw(options, this.#height);
    this.space(options.height);
    return plot;
  }

  space(height = PADDING): this {
    this.#height += height;
    this.svg.setAttribute('height', String(this.#height));
    this.svg.setAttribute('viewBox', `0 0 ${this.width} ${this.#height}`);
    return this;
  }

  /** Adds wrapped text. Each entry starts a line, unless it is `inline` and fits beside the last. */
  legend(entries: LegendEntry[], { inline = false } = {}): this {
    let [left, top, height] = [Infinity, 0, 0];
    const marks = entries.map(({ text, colour, bold, line, dot, number }) => {
      const indent = line || dot || number ? SAMPLE_WIDTH + 6 : 0;
      const width = indent + textWidth(text);
      if (!inline || left + width > this.width - PADDING) [left, top] = [PADDING, height];
      const lines = wrap(text, this.width - left - indent - PADDING);
      const [x, y] = [left + SAMPLE_WIDTH / 2, top + LINE_HEIGHT / 2];
      const entry = [
        line && Plot.ruleY([y], { x1: left, x2: left + SAMPLE_WIDTH, ...line }),
        dot && Plot.dot([[x, y]], dot),
        number === undefined ? null : Plot.text([[x, y]], { ...this.strong, text: [number] }),
        Plot.text([[left + indent, top + 1]], {
          ...PARAGRAPH,
          text: [lines.join('\n')],
          fill: colour,
          fontWeight: bold ? 600 : undefined,
        }),
      ];
      left += width + PADDING;
      height = top + lines.length * LINE_HEIGHT + 2;
      return entry;
    });
    this.add({ height, x: PIXELS, y: PIXELS, marks });
    return this;
  }

  /** Shows a message in place of a chart that has no data. */
  notice(text: string): this {
    this.svg.setAttribute('aria-label', `${this.svg.getAttribute('aria-label')}. ${text}`);
    return this.space().legend([{ text }]).space();
  }

  /** Text options for headings and numbers. */
  get strong(): Plot.TextOptions {
    return { fill: this.colours.ink, fontWeight: 600 };
  }

  /** Rule options for a confidence interval. */
  get errorBar(): Plot.MarkOptions {
    return { stroke: this.colours.blue, strokeOpacity: 0.5, strokeWidth: 1.5 };
  }

  /** Text options that keep a label readable where it crosses a line. */
  get halo(): Plot.TextOptions {
    return { fill: this.colours.ink, stroke: this.colours.ground, strokeWidth: 3 };
  }

  /**
   * Mark options that describe each of `rows` in a tooltip. On a page they also make it a button
   * that carries `dataOf(row)`. Without `describe` it can only be clicked, which suits a label
   * whose row has a button elsewhere.
   */
  buttons<Row>(
    rows: Row[],
    dataOf: (row: Row) => MarkData,
    describe?: (row: Row) => string,
  ): Plot.MarkOptions {
    if (this.#options.target !== 'page') return { title: describe };
    if (describe) this.svg.setAttribute('role', 'group');
    const render: Plot.RenderFunction = (index, scales, values, dimensions, context, next) => {
      const group = next!(index, scales, values, dimensions, context);
      for (const node of group?.children ?? []) {
        // D3 leaves each node the index of its row, or of the rows of its series.
        const row = rows[[(node as unknown as { __data__: number }).__data__].flat()[0]];
        const data = Object.entries(dataOf(row)).map(([name, value]) => [`data-${name}`, value]);
        setAttributes(node, {
          cursor: 'pointer',
          ...(describe && { role: 'button', tabindex: 0, 'aria-label': describe(row) }),
          ...Object.fromEntries(data),
        });
      }
      return group;
    };
    return { title: describe, render };
  }

  #draw(options: Plot.PlotOptions, top: number): Plot.Plot {
    const { document } = this.#options;
    const plot = Plot.plot({ document, width: this.width, r: { type: 'identity' }, ...options });
    const group = this.#element('g', { transform: `translate(0 ${top})` });
    // Only the marks are kept: the page's content security policy forbids Plot's <style>.
    group.append(...[...plot.children].filter(({ localName }) => localName !== 'style'));
    // Plot labels each mark with its type, such as "dot", which ARIA forbids without a role.
    for (const mark of group.querySelectorAll('[aria-label]:not([role])'))
      mark.removeAttribute('aria-label');
    this.svg.append(group);
    return plot;
  }

  #element(name: string, attributes: MarkData): Figure['svg'] {
    const element = this.#options.document.createElementNS('http://www.w3.org/2000/svg', name);
    setAttributes(element, attributes);
    return element as Figure['svg'];
  }
}

function setAttributes(
  element: { setAttribute(name: string, value: string): void },
  attributes: MarkData,
): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

/** Text options for wrapped lines that hang from their top left corner. */
export const PARAGRAPH: Plot.TextOptions = {
  textAnchor: 'start',
  lineAnchor: 'top',
  lineHeight: LINE_HEIGHT / FONT_SIZE,
};

/** An axis in per cent: from 0 to 100, or else around the given shares. */
export function shareScale(label: string | null, shares = [0, 1]): Plot.ScaleOptions {
  const [min, max] = [Math.min(...shares), Math.max(...shares)];
  const margin = Math.max(0.01, (MIN_SHARE_SPAN - (max - min)) / 2);
  const domain = [Math.max(0, min - margin), Math.min(1, max + margin)];
  return { label, domain, nice: 5, tickFormat: '~%' };
}

/** An axis of differences in percentage points, which includes 0. */
export function gainScale(label: string, gains: number[]): Plot.ScaleOptions {
  const tickFormat = (gain: number): string => signedPoints(gain).replace(/\.0$/, '');
  return { label, domain: [Math.min(0, ...gains), Math.max(0, ...gains)], nice: 5, tickFormat };
}

/** An estimate on the wide side, because an export has no page to measure text with. */
export function textWidth(text: string): number {
  let ems = 0;
  for (const character of text) {
    if (/[ijlt.,:;()/' ]/.test(character)) ems += 0.34;
    else if (/[mwMW%@]|[^ -\u052f−]/u.test(character)) ems += 1.02;
    else ems += /[A-Z]/.test(character) ? 0.74 : 0.61;
  }
  return ems * FONT_SIZE;
}

/** Plot can wrap text too, but it does not say how many lines that took. */
export function wrap(text: string, width: number): string[] {
  const lines = [''];
  for (const [word] of text.replace(/\s+/g, ' ').matchAll(/\S{1,20} ?/gu)) {
    if (textWidth(lines.at(-1) + word) > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}
