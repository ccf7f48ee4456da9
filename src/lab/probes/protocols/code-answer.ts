const OPEN = '[ANSWER]';
const CLOSE = '[/ANSWER]';

/** `f(args)`, and the value that follows `==` if one does. */
interface Assertion {
  args: string;
  value: string | null;
}

/** The output in the first answer block, or null. With no block, the first assertion counts. */
export function outputIn(continuation: string): string | null {
  const [head, block] = continuation.split(CLOSE, 1)[0].split(OPEN, 2);
  const asserted = assertionsIn(block ?? head).find(({ value }) => value !== null)?.value;
  if (asserted !== undefined || block === undefined) return unlessBlank(asserted);
  const rest = block.slice(block.includes('==') ? block.indexOf('==') + 2 : 0).trim();
  return unlessBlank(valueAt(rest, 0));
}

/** The arguments in the last answer block, or null. With no block, the last assertion counts. */
export function inputIn(continuation: string): string | null {
  const closed = continuation.lastIndexOf(CLOSE);
  const blocks = (closed < 0 ? continuation : continuation.slice(0, closed)).split(OPEN);
  const block = blocks.at(-1)!;
  const isTagged = blocks.length > 1;
  const calls = assertionsIn(block);
  const call = calls.findLast(({ value }) => value !== null) ?? (isTagged ? calls[0] : undefined);
  // `f()` is an answer too.
  if (call) return call.args && unlessBlank(call.args);
  return isTagged && !/\bf\(/.test(block) ? unlessBlank(block.trim()) : null;
}

function unlessBlank(answer: string | null | undefined): string | null {
  return answer && answer !== '??' ? answer : null;
}

function assertionsIn(text: string): Assertion[] {
  const found: Assertion[] = [];
  const opening = /\bf\(/g;
  const equals = /\s*==[ \t]*/y;
  while (opening.test(text)) {
    const end = endAt(text, opening.lastIndex, '');
    if (end === text.length) break;
    equals.lastIndex = end + 1;
    const value = equals.test(text) ? valueAt(text, equals.lastIndex) : null;
    found.push({ args: text.slice(opening.lastIndex, end).trim(), value });
    opening.lastIndex = end + (value?.length ?? 0);
  }
  return found;
}

/** As Python would end it: at the end of its line, a comment, or the message of the assertion. */
function valueAt(text: string, start: number): string {
  return text.slice(start, endAt(text, start, '\n#;,')).trim();
}

/** Where, outside strings and brackets, one of `enders` or an unopened bracket first stands. */
function endAt(text: string, start: number, enders: string): number {
  const tokens = /'(?:\\.|[^'\\\n])*'?|"(?:\\.|[^"\\\n])*"?|[()[\]{}\n#;,]/g;
  tokens.lastIndex = start;
  let depth = 0;
  for (let match; (match = tokens.exec(text));) {
    const [token] = match;
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    if (depth < 0 || (depth === 0 && enders.includes(token))) return match.index;
  }
  return text.length;
}
