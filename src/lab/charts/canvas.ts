import { markup, type Markup } from '../experiments/exports/markup.ts';

export interface ChartOptions {
  /** In pixels. The height follows from the content. */
  width: number;
  /** Makes each mark a button, for a page that listens for clicks and keys. */
  interactive: boolean;
  /** Takes the page's colours and font. Otherwise it stands alone on white, under a title. */
  themed?: boolean;
}

const FONT_SIZE = 12;
export const LINE_HEIGHT = 16;
export const PADDING = 12;

const LEAST_WIDTH = 280;

// Blue against orange stays distinct under every common kind of colour blindness.
const PAPER = {
  ground: '#ffffff',
  ink: '#1f1e1c',
  soft: '#5f5c56',
  grid: '#e8e6e1',
  blue: '#2a5db0',
  orange: '#b85a00',
};
const THEMED: typeof PAPER = {
  ground: 'var(--card)',
  ink: 'var(--ink)',
  soft: 'var(--ink-soft)',
  grid: 'var(--line)',
  blue: 'var(--draft)',
  orange: 'var(--doubt)',
};

interface TextStyle {
  anchor?: 'start' | 'middle' | 'end';
  colour?: string;
  bold?: boolean;
}

/** What all charts share: colours, text, marks and the outer element. */
export class Canvas {
  readonly width: number;
  readonly colours: typeof PAPER;
  private readonly interactive: boolean;
  private readonly themed: boolean;

  constructor({ width, interactive, themed = interactive }: ChartOptions) {
    this.width = Math.max(LEAST_WIDTH, width);
    this.colours = themed ? THEMED : PAPER;
    this.interactive = interactive;
    this.themed = themed;
  }

  /** One line, centred on `y`. */
  text(x: number, y: number, content: string, style: TextStyle = {}): Markup {
    const { anchor = 'start', colour = this.colours.soft, bold = false } = style;
    const weight = bold && markup` font-weight="600"`;
    return markup`<text x="${x}" y="${y + FONT_SIZE * 0.35}" text-anchor="${anchor}" fill="${colour}"${weight}>${content}</text>`;
  }

  /** Text wrapped to the chart's width, and the height that it takes. */
  paragraph(x: number, y: number, content: string, style?: TextStyle): [Markup, number] {
    const lines = wrap(content, this.width - x - PADDING);
    const texts = lines.map((line, at) => this.text(x, y + (at + 0.5) * LINE_HEIGHT, line, style));
    return [markup`${texts}`, lines.length * LINE_HEIGHT];
  }

  /** Something that stands for data. `data` holds the attributes that tell a page which. */
  mark(description: string, data: Markup, shapes: Markup): Markup {
    const button =
      this.interactive &&
      markup` role="button" tabindex="0" cursor="pointer" aria-label="${description}" ${data}`;
    return markup`<g${button}><title>${description}</title>${shapes}</g>`;
  }

  svg(title: string, height: number, content: Markup): string {
    const { width, colours, themed } = this;
    const role = this.interactive ? 'group' : 'img';
    const [heading, headingHeight] = themed
      ? [null, 0]
      : this.paragraph(PADDING, PADDING, title, { colour: colours.ink, bold: true });
    const top = themed ? 0 : headingHeight + PADDING;
    const font = !themed && markup` font-family="Helvetica, Arial, 'Liberation Sans', sans-serif"`;
    const ground = !themed && markup`<rect width="100%" height="100%" fill="${colours.ground}"/>`;
    const size = markup`width="${width}" height="${top + height}" viewBox="0 0 ${width} ${top + height}"`;
    return markup`<svg xmlns="http://www.w3.org/2000/svg" ${size} role="${role}" aria-label="${title}" font-size="${FONT_SIZE}"${font}>${ground}${heading}<g transform="translate(0 ${top})">${content}</g></svg>`
      .source;
  }

  /** In place of a chart that has nothing to show. */
  notice(title: string, message: string): string {
    const [text, height] = this.paragraph(PADDING, PADDING, message);
    return this.svg(`${title}. ${message}`, height + 2 * PADDING, text);
  }
}

/** An estimate on the wide side, as there is no page here to measure text with. */
export function textWidth(text: string): number {
  let ems = 0;
  for (const character of text) {
    if (/[ijlt.,:;()/' ]/.test(character)) ems += 0.34;
    else if (/[mwMW%@]|[^ -\u052f−]/u.test(character)) ems += 1.02;
    else ems += /[A-Z]/.test(character) ? 0.74 : 0.61;
  }
  return ems * FONT_SIZE;
}

function wrap(text: string, width: number): string[] {
  const lines = [''];
  for (const [word] of text.matchAll(/\S{1,20}\s?/gu)) {
    if (textWidth(lines.at(-1) + word) > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}
