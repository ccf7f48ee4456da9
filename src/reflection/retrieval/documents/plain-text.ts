import type { Block } from '../split.ts';

const HEADING = /^ {0,3}#{1,6} +(\S.*?)(?: #{1,6})?$/;
const UNDERLINE = /^(?:={3,}|-{3,})\s*$/;
const FENCE = /^\s*(?:```|~~~)/;
/** As in a log saved from a terminal. */
const COLOUR_CODE = /\p{Cc}\[[\d;]{0,20}m/gu;
const MAX_HEADING_LENGTH = 120;

/** The paragraphs of Markdown or plain text, each under its heading, and every line as written. */
export function blocksOfText(text: string): Block[] {
  const lines = text.replace(COLOUR_CODE, '').split('\n');
  const blocks: Block[] = [];
  let section: Pick<Block, 'heading'> = {};
  let open: Block | null = null;
  let inCode = false;
  lines.forEach((line, at) => {
    if (FENCE.test(line)) inCode = !inCode;
    if (!line.trim()) return void (open = null);
    const heading = inCode ? undefined : headingIn(line, open ? '' : (lines[at + 1] ?? ''));
    if (heading) section = { heading };
    if (open && !heading) open.text += `\n${line}`;
    else blocks.push((open = { ...section, text: line, line: at + 1 }));
  });
  return blocks;
}

function headingIn(line: string, below: string): string | undefined {
  if (line.length > MAX_HEADING_LENGTH || UNDERLINE.test(line)) return undefined;
  return HEADING.exec(line.trimEnd())?.[1] ?? (UNDERLINE.test(below) ? line.trim() : undefined);
}
