import type { Span } from '../text/words.ts';
import type { Finding } from '../trace.ts';
import type { Subject } from './check.ts';
import { FORBIDS, isDoublyNegated, isNegated, matchesIn } from './instructions/context.ts';
import { directivesOf } from './instructions/parse.ts';

interface FormatRequest {
  /** What is asked for, as a noun phrase. */
  name: string;
  wording: RegExp;
  violationIn: (answer: string) => Span | null;
}

const ENDS = String.raw`(?=$|[,;:)]| (?:and|or|at all|please|in your)\b)`;
const ANSWER = '^(?:answer|reply|respond)(?: (?:with|in|using))?';
const EMOJI = /\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F/u;
const MARKDOWN = /^#{1,6} \S.*|(?<![\w*])\*\*\p{L}[^*\n]{0,200}\*\*|^```/mu;

const banned = (thing: string): RegExp =>
  new RegExp(String.raw`\b${FORBIDS} (?:any )?(?:\w+ or )?${thing}${ENDS}`, 'gi');

const alone = (thing: string): RegExp =>
  new RegExp(
    `(?:(?:${ANSWER}|^give(?: me)?) (?:only|just)(?: with)? (?:${thing})|(?:${ANSWER} |^)(?:${thing}) only)(?=$|[,;:)]| and nothing)`,
    'gi',
  );

const firstOf = (pattern: RegExp) => (answer: string) => {
  const match = pattern.exec(answer);
  return match && { start: match.index, end: match.index + match[0].length };
};

const whole = (answer: string): Span => ({ start: 0, end: answer.trimEnd().length });

const REQUESTS: FormatRequest[] = [
  { name: 'no emoji', wording: banned('emojis?'), violationIn: firstOf(EMOJI) },
  {
    name: 'no Markdown',
    wording: banned('markdown(?: formatting)?'),
    violationIn: firstOf(MARKDOWN),
  },
  {
    name: 'a table',
    wording:
      /(?:\b(?:in|as|into)(?: the form of)? a markdown|^(?:compare|answer|reply|respond|present|format|summari[sz]e)\b.{0,200} (?:in|as) a) table(?=$|[,;:)]| with columns)/gi,
    violationIn: (answer) => (hasTable(answer) ? null : whole(answer)),
  },
  {
    name: 'only yes or no',
    wording: alone('(?:a )?yes or no'),
    violationIn: (answer) => (/^\P{L}*(?:yes|no)\P{L}*$/iu.test(answer) ? null : whole(answer)),
  },
  {
    name: 'only a number',
    wording: alone('(?:the|a) (?:final )?number'),
    // A unit may stand beside it, and a number may be spelt out.
    violationIn: (answer) =>
      /\d/.test(answer) && (answer.match(/(?<![\\\p{L}])\p{L}+/gu)?.length ?? 0) > 2
        ? whole(answer)
        : null,
  },
];

/** Checks the requests of form that no `Rule` expresses, and that only a rewrite can repair. */
export function checkFormat(subject: Subject): Finding[] {
  return brokenFormats(subject).map(({ name, ...span }) => {
    return { check: 'format', message: `The prompt asks for ${name}.`, ...span };
  });
}

export function brokenFormats({
  question,
  answer,
  system = '',
}: Subject): (Span & { name: string })[] {
  if (answer.trim() === '') return [];
  const directives = [system, question].flatMap(spelledOut);
  return REQUESTS.flatMap(({ name, wording, violationIn }) => {
    const isAsked = directives
      .flatMap((directive) => matchesIn(wording, directive))
      .some((match) => !isDoublyNegated(match) && !isNegated(match));
    const span = isAsked && violationIn(answer);
    return span ? { name, ...span } : [];
  });
}

/** The directives of a prompt, with a quoted "yes" or "no" put back. */
function spelledOut(prompt: string): string[] {
  const { directives, quotes } = directivesOf(prompt);
  return directives.map((directive) =>
    directive.replace(
      /«(\d+)»/g,
      (mark, index) => /^(yes|no)\W?$/i.exec(quotes[Number(index)])?.[1] ?? mark,
    ),
  );
}

/** Any two rows with columns count as a table, however they are drawn. */
function hasTable(answer: string): boolean {
  const rows = answer.split('\n').filter((line) => /[|│\t]|\S {3}/.test(line));
  return rows.length > 1 || /<table|\\begin\{tabular/i.test(answer);
}
