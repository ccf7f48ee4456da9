/** HTML or SVG in which all outside text has been escaped. */
export interface Markup {
  readonly source: string;
}

type Part = string | number | Markup | false | null | undefined | readonly Part[];

// One of these anywhere makes a whole SVG file unreadable, even when escaped.
const NOT_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** A template tag. Every value is text, unless it came from this tag. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return { source: strings.map((string, index) => string + sourceOf(parts[index])).join('') };
}

export function validXml(text: string): string {
  return text.replace(NOT_IN_XML, '\ufffd');
}

function sourceOf(part: Part): string {
  if (typeof part === 'number') return String(Math.round(part * 100) / 100);
  if (!part) return '';
  if (typeof part !== 'string') return 'source' in part ? part.source : part.map(sourceOf).join('');
  return validXml(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
