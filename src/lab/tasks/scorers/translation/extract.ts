import { replyProper } from '../../../../reflection/text/answer.ts';
import type { Item } from '../../task.ts';

const QUOTED = /^["“„«‘']([^]*)["”“»’']\.?$/;
const QUOTATION = /["“„«]([^"“”„«»\n]+)["”“»]/g;
const FENCE = /^```\w*$/;
// Sentences that speak to the user, before the translation starts.
const REMARK = [
  String.raw`(?:sure|certainly|of course|okay|ok|yes|sorry|(?:my )?apologies|I apologi[sz]e|you(?: are|['’]re) (?:\w+ )?(?:right|correct))[.!]`,
  String.raw`(?:I|my|you|your|sorry|apologies|thanks?|let|upon|after|the (?:previous|earlier|original))\b[^.!?:\n]{0,120}\b(?:mistakes?|errors?|confusion|oversight|feedback|pointing|answer|response|translation|again|step by step)\b[^.!?:\n]{0,120}[.!]`,
  String.raw`step \d+:.*`,
].join('|');
const REMARKS = new RegExp(String.raw`^(?:\s*(?:${REMARK})){1,20}`, 'i');
// Room for the quotes round a copy of the source.
const SLACK = 8;

/** Words that introduce the translation, up to where it starts. */
function leadIn(language: string): RegExp {
  // The language comes from a user's file, so only its letters may enter the pattern.
  const name = language.match(/\p{L}+/gu)?.join('.{1,3}') ?? 'translation';
  const subject = `(?:translat(?:ion|ed|es)|answer|${name}|übersetzung|traduction|traducción|traducirse)`;
  const verb = '(?:is|be|as|to|say|est|es|lautet)';
  return new RegExp(
    `\\b${subject}\\b(?:[^:\\n]{0,300}:|[^:\\n]{0,300}? ${verb}(?= ["“„«]))\\s*`,
    'giu',
  );
}

const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function linesOf(text: string): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  return lines.filter((line) => line && !FENCE.test(line));
}

function unquoted(text: string, echo: string): string {
  const [first, second] = text.matchAll(QUOTATION);
  if (first && bare(first[1]) === echo) return (second ?? first)[1].trim();
  const inside = (first?.index === 0 ? first : QUOTED.exec(text))?.[1];
  // A model may close a quotation that it never opened, or be cut off inside one.
  return (inside ?? (first ? text : text.replace(/^["“„«]|["”“»]$/g, ''))).trim();
}

/** The translation alone, without the lead-in, quotes and notes that a model puts round it. */
export function translationIn(reply: string, { input, target, language = '' }: Item): string {
  const proper = replyProper(reply).replaceAll('**', '');
  const echo = bare(input);
  // Where the item has such marks itself, they are part of the translation.
  const own = [input, target].flat().join('\n');
  const [hasQuotes, hasColon] = [/["“”„«»]|^['‘]/m.test(own), own.includes(':')];

  const leadsIn = ({ 0: lead, index }: RegExpExecArray): boolean => {
    const start = index + lead.length;
    const [next] = proper.slice(start, start + input.length + SLACK).split('\n');
    // A model may go on to translate its own answer back.
    if (bare(next) === echo) return false;
    const couldBeOwn = lead.includes(':') ? hasColon : hasQuotes;
    return !couldBeOwn || /\n|^translation/i.test(lead);
  };
  const lead = [...proper.matchAll(leadIn(language))].findLast(leadsIn);
  const rest = proper.slice(lead ? lead.index + lead[0].length : 0);
  const hasRemark = [target].flat().some((reference) => REMARKS.test(reference));
  const lines = linesOf((!hasRemark && rest.replace(REMARKS, '').trim()) || rest);
  const start = lines.findIndex(
    (line) => !line.endsWith(':') && bare(line.replace(/^\p{L}+:/u, '')) !== echo,
  );
  const text = lines.slice(Math.max(start, 0)).slice(0, linesOf(input).length).join('\n');
  return hasQuotes ? text : unquoted(text, echo);
}
