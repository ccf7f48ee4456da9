import { codeOf, isQuery } from '../../sql.ts';

// Tags or a code fence, which the token limit may have cut off.
const BLOCK =
  /<sql>([^]*?)(?:<\/sql>|$)|```(?:sql(?:ite)?\b|(?!select)\w+(?=\r?\n))?([^]*?)(?:```|$)/gi;
// "The SELECT clause takes ..." speaks of a query, and is none.
const NAMED = String.raw`(?:clause|statement|keyword|query|command)s? (?!from\b|FROM\b|as\b|AS\b)`;
const START = String.raw`\b(?:WITH\s+(?:RECURSIVE\s+)?\w+\s*(?:\([\w\s,]*\)\s*)?AS\s*\(|SELECT\s(?!${NAMED}))`;
// "Select" is also a word of prose, so capitals come first; a subquery's do not count.
const BARE_STARTS = [new RegExp(String.raw`(?<!\(\s{0,20})${START}`), new RegExp(START, 'i')];
const PROSE_LINE =
  /\n(?!(?:Select|From|Where|Join|Inner|Left|On|And|Or|Group|Having|Order|Limit|Union)\b)[A-Z][a-z]+(?::| [a-z]+ (?!=))/;

/** The last query that a reply offers, as one statement; empty if it offers none. */
export function extractQuery(reply: string): string {
  return statementsOf(markedQuery(reply) ?? bareQuery(reply))[0].trim();
}

function markedQuery(reply: string): string | undefined {
  const blocks = [...reply.matchAll(BLOCK)].map(([, tagged, fenced]) =>
    tagged === undefined ? fenced : (markedQuery(tagged.replace(/<sql>/gi, '')) ?? tagged),
  );
  // A block may first restate the tables that it goes on to query.
  const queries = blocks.flatMap((block) => statementsOf(block).find(isQuery) ?? []);
  return queries.at(-1);
}

function bareQuery(reply: string): string {
  const paragraphs = reply.split(/\n[ \t\r]*\n/);
  for (const start of BARE_STARTS) {
    const started = paragraphs.filter((text) => start.test(text));
    const paragraph =
      started.findLast((text) => /\sFROM\s/.test(text)) ??
      started.findLast((text) => /\sfrom\s/i.test(text)) ??
      started.at(-1);
    if (paragraph !== undefined) return withoutProse(paragraph, paragraph.search(start));
  }
  return '';
}

function withoutProse(paragraph: string, start: number): string {
  const text = paragraph.slice(start);
  if (paragraph[start - 1] === '`') return text.split('`', 1)[0];
  return text.split(PROSE_LINE, 1)[0].trimEnd().replace(/\.$/, '');
}

function statementsOf(sql: string): string[] {
  let start = 0;
  return codeOf(sql)
    .split(';')
    .map(({ length }) => sql.slice(start, (start += length + 1) - 1));
}
