import type { Block } from '../../reflection/sources/split.ts';

const HEADING = /^#{1,6} (.+?)(?: #{1,6})?$/;
const UNDERLINE = /^(?:={3,}|-{3,})$/;
const FENCE = /^(?:```|~~~)/;
const TABLE_RULE = /^[-:| ]{3,}$/;
const OWN_LINE = /^(?:[-*+•>|]|\d{1,3}[.)] )/;
const LINK = /!?\[([^[\]\n]{0,200})\]\([^()\s]{0,500}\)/g;
/** As in a log saved from a terminal. */
const COLOUR_CODE = /\p{Cc}\[[\d;]{0,20}m/gu;
const LONGEST_HEADING = 120;
/** A line this long that goes on in the next was wrapped by an editor. */
const WRAPPED = 55;

/** The paragraphs of Markdown or plain text, each under its heading. */
export function blocksOfText(text: string): Block[] {
  const lines = text
    .split(/\r\n?|\n/)
    .map((line) => line.replace(COLOUR_CODE, '').trim().replace(/\s+/g, ' '));
  const blocks: Block[] = [];
  let section: Pick<Block, 'heading'> = {};
  let open: Block | null = null;
  let inCode = false;
  lines.forEach((line, at) => {
    if (FENCE.test(line)) inCode = !inCode;
    const isUnderlined = !open && UNDERLINE.test(lines[at + 1] ?? '') && !TABLE_RULE.test(line);
    const heading = inCode ? '' : (HEADING.exec(line)?.[1] ?? (isUnderlined ? line : ''));
    const words = inCode ? line : (heading || line).replace(LINK, '$1').replaceAll('**', '');
    if (!words || FENCE.test(line)) open = null;
    else if (TABLE_RULE.test(line)) return;
    else if (heading && heading.length <= LONGEST_HEADING) {
      // It is text too, as a heading may be all that a section says.
      section = { heading: words };
      blocks.push({ ...section, text: words, line: at + 1 });
      open = null;
    } else if (!open) blocks.push((open = { ...section, text: words, line: at + 1 }));
    else open.text += (!inCode && goesOn(lines[at - 1], line) ? ' ' : '\n') + words;
  });
  return blocks;
}

function goesOn(before: string, line: string): boolean {
  return before.length >= WRAPPED && !OWN_LINE.test(line);
}
