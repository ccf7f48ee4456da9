export interface FencedBlock {
  /** In lower case; empty where the fence names none. */
  language: string;
  code: string;
  /** Where the code begins, and where the opening fence does. */
  start: number;
  fenceStart: number;
  closed: boolean;
}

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

const CALLS_IT_BROKEN =
  /\b(?:wrong|incorrect|invalid|broken|buggy|malformed|bad|fails?|syntax ?error|pseudo-?code|syntax(?: is)?:|template|instead of|original)/i;
const CALLS_IT_MENDED = /\b(?:fix(?:ed|es)?|correct(?:ed)?|should be)\b/i;
const ASKS_FOR_BROKEN =
  /\b(?:with|has|contains?|containing|example of|causes?|raises?) (?:an? )?(?:syntax ?error|invalid|malformed|broken)/i;
const REACH = 200;

/** Whether the code at `start` is shown as an example of a fault, or as an outline. */
export function isShownAsBroken(question: string, answer: string, start: number): boolean {
  const leadIn = answer
    .slice(Math.max(0, start - REACH), start)
    .trimEnd()
    .split('\n')
    .at(-1)!;
  if (CALLS_IT_MENDED.test(leadIn)) return false;
  return CALLS_IT_BROKEN.test(leadIn) || ASKS_FOR_BROKEN.test(question.slice(0, REACH));
}
