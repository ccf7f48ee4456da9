import type { Finding } from '../../trace.ts';
import type { Subject } from '../check.ts';
import { fencedBlocks, isShownAsBroken, type FencedBlock } from '../fences.ts';
import { LANGUAGES } from './parsers.ts';

const LONGEST_BLOCK = 50_000;
const MOST_BLOCKS = 50;
const SHORTEST_QUOTED_LINE = 8;
// Dots that spread nothing and end no word, and names such as <your key>.
const LEFT_OUT =
  /(?<![\w.])\.\.\.(?![\w$([{])|…|(?<![\w>])<[a-z]+(?:[ _-][a-z]+)*>(?![^\n]{0,200}<\/)/i;
const MARKED_AS_BROKEN = /(?:#|\/\/).{0,60}(?:error|wrong|invalid|incorrect|missing|❌)/i;

/** Fenced JSON, Python, JavaScript and TypeScript that does not parse. Nothing is run. */
export async function checkCode({ question, answer }: Subject): Promise<Finding[]> {
  const blocks = fencedBlocks(answer)
    .slice(0, MOST_BLOCKS)
    .filter(({ closed, code }) => closed && code.trim() && code.length <= LONGEST_BLOCK)
    .filter(({ fenceStart }) => !isShownAsBroken(question, answer, fenceStart));
  return (await Promise.all(blocks.map((block) => faultIn(block, question)))).flat();
}

async function faultIn(block: FencedBlock, question: string): Promise<Finding[]> {
  const language = LANGUAGES.get(block.language || untaggedLanguage(block, question));
  const lines = block.code.trimEnd().split('\n');
  const code = `${dedented(lines).join('\n')}\n`;
  if (!language || LEFT_OUT.test(code) || language.fragment.test(code)) return [];
  // A parser that will not load, or code nested past the stack's depth, is no fault of the answer.
  const fault = await language.firstFault(code).catch(() => null);
  if (!fault) return [];

  const upToFault = code.slice(0, fault.offset + 1).trimEnd();
  const at = upToFault.split('\n').length - 1;
  const line = lines[at].trim();
  const isQuoted = line.length >= SHORTEST_QUOTED_LINE && question.includes(line);
  if (isQuoted || question.includes(block.code.trim())) return [];
  if (lines.slice(Math.max(0, at - 1), at + 1).some((near) => MARKED_AS_BROKEN.test(near)))
    return [];
  const lineStart = lines.slice(0, at).reduce((sum, { length }) => sum + length + 1, block.start);
  const start = lineStart + lines[at].indexOf(line);
  const reason = fault.reason ? `: ${fault.reason}` : '';
  const message = `The ${language.name} does not parse at line ${at + 1} of its block${reason}.`;
  return [{ check: 'code', message, start, end: start + line.length }];
}

/** A block with no tag is as often output, so it must both be asked for and open as Python does. */
function untaggedLanguage({ code }: FencedBlock, question: string): string {
  return /\bpython\b/i.test(question) && /^(?:def|class|import) \w/.test(code) ? 'python' : '';
}

/** A block inside a list, or a method lifted from its class, is indented as a whole. */
function dedented(lines: string[]): string[] {
  const indent = lines.find((line) => line.trim())!.search(/\S/);
  return lines.map((line) => line.slice(Math.min(indent, line.search(/\S|$/))).trimEnd());
}
