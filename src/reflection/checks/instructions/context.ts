import { GENRE, REPLY } from './directives.ts';

/** A match in a directive, with the words round it. */
export interface Match {
  groups: Partial<Record<string, string>>;
  words: string;
  before: string;
  after: string;
  /** The part of `before` since the last comma or conjunction. */
  clause: string;
}

/**
 * The matches of a pattern, except those that are the topic of the request or concern only a part
 * of the reply.
 */
export function matchesIn(pattern: RegExp, directive: string): Match[] {
  return [...directive.matchAll(pattern)]
    .map((found) => {
      const before = directive.slice(0, found.index);
      return {
        groups: found.groups ?? {},
        words: found[0],
        before,
        after: directive.slice(found.index + found[0].length),
        clause: before.split(/[,;:(] ?|\b(?:and|but) /i).at(-1)!,
      };
    })
    .filter((match) => !isTopic(match) && !isPartial(match));
}

const TOPIC =
  /\b(?:how|why|when|whether|what|who|where)\b.*\b(?:writ(?:e|es|ing|ten)|wrote|avoids?|spell\w*|counts?|format\w*|pars\w+|typed?|punctuat\w+|say)\b|\b(?:how|why|when|whether|what|who|where)\b.*\b(?:uses?|used|using|ha(?:ve|s)|contains?|needs?|are|is|to) $|\b(?:how|why|when|whether)\b.*\b(?:poets|writers|authors|people|editors|students|they|we) $|\bhow (?:many words|often)\b|\b(?:about|of|against|on|for) (?:writing|using|typing|avoiding)\b/i;

function isTopic({ clause, words }: Match): boolean {
  // These follow a topic that is complete: "what a comet is without the word ...".
  const isManner = /^without/i.test(words) && /\b(?:is|are) $/i.test(clause);
  return !isManner && TOPIC.test(clause);
}

const PART =
  '(?:titles?|headings?|headlines?|subject line|captions?|intro(?:duction)?|conclusion|sections?|stanzas?|verses?|chorus|postscript|names|values|(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\\d+-?(?:st|nd|rd|th)|last|final|opening|closing) (?:letter|line|sentence|paragraph|item|bullet|part))';
const ANSWER_NOUN = '(?:answers?|repl(?:y|ies)|responses?)';
const PART_BEFORE = new RegExp(
  `\\b(?:(?:each|every) (?!${ANSWER_NOUN}|time|(?:single )?(?:letter|word)\\b)|none |(?:the|its|your|any|with an?|add an?|include an?) (?:\\w+ )?${PART},? (?:must |should |is |be |to |of |that |which |\\(|in $|$)|(?:paragraph|sentence|line|section) \\d|followed by|then |at the end,? (?:add|give|write))`,
  'i',
);
const PART_AFTER = new RegExp(
  `^(?: long| max(?:imum)?| or \\w+)?,? ?(?:each(?:$|[,;)]| and)|apiece|per (?!${REPLY})|(?:in|on|to) (?:each|every) (?!${ANSWER_NOUN})|(?:for|in|as) (?:the|your|an?|all) ${PART}|except|apart from|other than)|^[^,;]*\\bfor (?:each|every) (?!${ANSWER_NOUN})`,
  'i',
);

const ITSELF = `(?:it|this|that|everything|(?:your|the|all|every|each|all your)(?: whole| entire| full| own| final)? (?:${REPLY}|${GENRE})|(?:all|every)(?: of)?(?: the| your| single)? (?:letters?|words?)(?: (?:of|in) (?:your|the)(?: whole| entire)? ${GENRE})?)`;
const MODAL =
  '(?:must|should|shall|ha(?:s|ve) to|needs? to|to|is|are)(?: \\w+ly| only| always| also)?';
/** A verb or a subject whose object can only be the whole reply: "keep it", "your answer must be". */
const OF_THE_REPLY = new RegExp(
  `^(?:(?:please|you|i(?:'d| would)? (?:want|need|like)|always|only|also|just|must|should|make sure|ensure|be sure|remember|that|to|can|could) )*` +
    `(?:${ITSELF}(?: ${MODAL})? |(?:\\w+ )(?:me |${ITSELF} ))?(?:(?:be|written|answer|reply|respond|write|type|speak|talk|use|using|contain|in English|\\w+ly|only|all) )*$`,
  'i',
);
const MAKES_THE_REPLY =
  /^(?:please |(?:can|could|would) you )?(?:(?:write|compose|draft|create|give|tell|make)(?: me| us)? (?:an?|about|something)|describe|explain|define|summari[sz]e|rewrite|rephrase|translate|say|answer|introduce|list|name)\b/i;
const NAMES_A_PART = new RegExp(
  `\\b(?:${PART}|with|includ\\w+|add\\w*|us(?:e|ing)|put\\w*|contain\\w*|words?|some|few|certain|each|every)\\b`,
  'i',
);

/** Whether a match surely governs the whole reply. In any other place it may govern a part. */
export function isOfWholeReply({ before, clause }: Match): boolean {
  if (clause === '') return !new RegExp(`\\b${PART}\\b`, 'i').test(before);
  return OF_THE_REPLY.test(clause) || (MAKES_THE_REPLY.test(clause) && !NAMES_A_PART.test(clause));
}

function isPartial({ before, after }: Match): boolean {
  // "Each" governs its own clause, but not a new command after it.
  const command = before.split(/;|\b(?:and|but) (?=do|never|avoid|use|keep|write|end|start)/i);
  return PART_BEFORE.test(command.at(-1)!) || PART_AFTER.test(after);
}

const NEGATED =
  /^(?:please |you |also |just )*(?:do not|don't|never|avoid|no|not)\b|\b(?:(?:must|should|shall|may|need|try|sure|careful|to) (?:not|never)|(?:must|should|need|ca)n't|cannot|no need|you (?:do not|don't|never))\b|\b(?:not|never|without|instead of|rather than)(?: \w+ing)? $/i;

export function isNegated({ clause }: Match): boolean {
  return NEGATED.test(clause);
}

/** The source of a pattern for the words that forbid whatever follows them. */
export const FORBIDS =
  "(?:(?:(?:do|does|must|should|may|shall|can) ?(?:not|n't)|can't|never|not(?: allowed)? to|try not to)(?: ever)? (?:use|include|contain|have|say|mention|write|put|add|type)s?(?: in| with)?" +
  '|(?:without|avoid(?:s|ing)?|refrain from)(?: ever)?(?: (?:using|including|saying|mentioning|writing|the use of))?' +
  '|never (?:using|saying|mentioning)|not using|leave out|leaving out|omit|skip|exclude|steer clear of|stay away from|free of|no use of|no|zero)';

/** "Do not avoid commas" forbids nothing, unlike "do not rhyme and avoid commas". */
export function isDoublyNegated({ clause }: Match): boolean {
  return /(?:\bnot|n't|\bnever|\bno need)(?: (?:have|need|try))?(?: to)? $/i.test(clause);
}
