// Code fences and list markers as models write them, which is more loosely than Markdown allows.

export interface FencedBlock {
  /** In lower case; empty where the fence names none. */
  language: string;
  code: string;
  /** Where the code begins, and where the opening fence does. */
  start: number;
  fenceStart: number;
  closed: boolean;
}

/** A fenced block, which may open within a line or never close, or else inline code. */
export const CODE = /```[^]*?(?:```|$)|`[^`\n]+`/g;

/** Code and addresses, which an edit must leave as they are. */
export const VERBATIM = new RegExp(
  [
    CODE,
    // A link, and an e-mail address or a handle.
    /(?<![\w.+-])(?:[A-Za-z]{2,12}:\/\/\S*[^\s.,;:!?)]|[\w.+-]{0,64}@\w(?:[\w.-]*\w)?)/,
    // A host or a file, with any path after it.
    /(?<![\w.-])[\w-]{2,63}(?:\.[\w-]{1,63}){0,8}\.[a-z]{2,6}\b(?:\/\S*[^\s.,;:!?)])?/,
    // A path, and a name in snake_case.
    /(?<![^\s("'])(?:~|\.{1,2}|[A-Z]:)?[\\/][\w.-]\S*[^\s.,;:!?)]|\b[A-Za-z\d]{1,64}(?:_[A-Za-z\d]{1,64}){1,8}\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

/** The sources of patterns for a list marker, without the space that follows it. */
export const BULLET = '[-*+•◦▪‣–]';
export const ITEM_NUMBER = String.raw`(?:\*\*)?\d{1,3}[.)](?:\*\*)?`;
/** The marker that opens a line, with the space after it. */
export const LIST_MARKER = new RegExp(String.raw`^(?:${BULLET}|${ITEM_NUMBER})\s+`);
const LIST_MARKERS = new RegExp(String.raw`^[ \t]*(?:${BULLET}|${ITEM_NUMBER})(?=\s)`, 'gm');

const OPENING = /^[ \t]*(?:(?:[-*]|\d+\.) +)?(`{3,}(?=[^`]*$)|~{3,}) *([\w+#-]*)/;

/** The fenced blocks of a Markdown text, in order. */
export function fencedBlocks(text: string): FencedBlock[] {
  const blocks: FencedBlock[] = [];
  let open: { fence: string; language: string; start: number; fenceStart: number } | null = null;
  let next = 0;
  for (const line of text.split('\n')) {
    const lineStart = next;
    next += line.length + 1;
    if (!open) {
      const [, fence, language] = OPENING.exec(line) ?? [];
      if (fence)
        open = { fence, language: language.toLowerCase(), start: next, fenceStart: lineStart };
    } else if (
      line.trimEnd().endsWith(open.fence) ||
      line.trimStart().startsWith(`${open.fence} `)
    ) {
      // Models sometimes close the fence on the last line of code, or write on after it.
      const { fence, ...block } = open;
      const code = text.slice(open.start, lineStart + line.indexOf(fence));
      blocks.push({ ...block, code, closed: true });
      open = null;
    }
  }
  if (!open) return blocks;
  const { language, start, fenceStart } = open;
  return [...blocks, { language, start, fenceStart, code: text.slice(start), closed: false }];
}

/** Whether a line starts with a fence, whatever follows it. */
export function opensFence(line: string): boolean {
  return OPENING.test(line);
}

export function hasFence(text: string): boolean {
  return text.includes('```');
}

/** Whether a line holds only a fence, with or without a language. */
export function isFence(line: string): boolean {
  return /^(?:`{3,}|~{3,})[\w+#-]*$/.test(line.trim());
}

/** The contents of a text that is one fenced block, or else the text. Lines keep their numbers. */
export function withoutFence(text: string): string {
  const opening = /^(\s*)```\w*[ \t\r]*(?=\n)/.exec(text);
  const whole = text.trimEnd();
  return opening && whole.endsWith('```') ? opening[1] + whole.slice(opening[0].length, -3) : text;
}

/** Overwrites all code with semicolons, so that offsets into the text stay valid. */
export function maskCode(text: string): string {
  return text.replace(CODE, (code) => ';'.repeat(code.length));
}

export function isListItem(line: string): boolean {
  return LIST_MARKER.test(line.trim());
}

export function withoutListMarkers(text: string): string {
  return text.replace(LIST_MARKERS, '');
}
