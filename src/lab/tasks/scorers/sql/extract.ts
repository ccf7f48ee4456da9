import { codeOf, isQuery } from '../../../../reflection/tools/sql.ts';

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
const CORRECTS = /\b(?:actually|instead|rather|wait|correct\w*|simpl\w+|final|revised|fixed)\b/i;

interface Offer {
  query: string;
  /** The words that lead up to it. */
  lead: string;
}

/** The last query that a reply offers, as one statement; empty if it offers none. */
export function extractQuery(reply: string): string {
  return statementsOf(markedQuery(reply) ?? lastWhole(bareOffers(reply)) ?? '')[0].trim();
}

/** A reply often goes on to explain its query a piece at a time, and a piece is no new answer. */
function lastWhole(offers: Offer[]): string | undefined {
  let whole: string | undefined;
  for (const { query, lead } of offers) {
    if (whole === undefined || CORRECTS.test(lead) || !isPieceOf(whole, query)) whole = query;
  }
  return whole;
}

function isPieceOf(whole: string, query: string): boolean {
  const [all, piece] = [whole, query].map((text) =>
    statementsOf(text)[0].toLowerCase().replace(/\s+/g, ' ').trim(),
  );
  const readsTable = (text: string): boolean => /\sfrom\s/.test(codeOf(text));
  return (
    (piece !== all && all.includes(piece)) ||
    /\.{3}|…/.test(codeOf(piece)) ||
    (readsTable(all) && !readsTable(piece))
  );
}

function markedQuery(reply: string): string | undefined {
  let end = 0;
  const offers = [...reply.matchAll(BLOCK)].flatMap(({ 0: all, 1: tagged, 2: fenced, index }) => {
    const lead = reply.slice(end, index);
    end = index + all.length;
    const block =
      tagged === undefined ? fenced : (markedQuery(tagged.replace(/<sql>/gi, '')) ?? tagged);
    // A block may first restate the tables that it goes on to query.
    const query = statementsOf(block).find(isQuery);
    return query === undefined ? [] : { query, lead };
  });
  if (offers.length === 0) return undefined;
  const opening = bareOffers(offers[0].lead).filter(({ query }) => /\sFROM\s/.test(query));
  return lastWhole([...opening, ...offers]);
}

function bareOffers(reply: string): Offer[] {
  const paragraphs = reply.split(/\n[ \t\r]*\n/);
  const start = BARE_STARTS.find((each) => paragraphs.some((text) => each.test(text)));
  if (!start) return [];
  const offers = paragraphs.flatMap((text, place) => {
    const at = text.search(start);
    const lead = `${paragraphs[place - 1]?.split('\n').at(-1) ?? ''} ${text.slice(0, at)}`;
    return at < 0 ? [] : { query: withoutProse(text, at), lead, text };
  });
  const likeliest = [/\sFROM\s/, /\sfrom\s/i].find((from) =>
    offers.some(({ text }) => from.test(text)),
  );
  return offers.filter(({ text }) => likeliest?.test(text) ?? true);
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
