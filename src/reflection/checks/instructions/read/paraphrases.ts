import { WORK } from './directives.ts';
import { NUMBER } from './number.ts';
import { QUOTE } from './own-words.ts';

const AMOUNT = `(?:(?:exactly|only|just|at most|at least|up to) )?${NUMBER} (?:short )?(?:words?|sentences?|lines?|paragraphs?)`;
const WORDS = `(?:the words? )?${QUOTE}(?:(?:,| and| or|, and|, or) ${QUOTE}){0,9}|the word \\w+`;
const IN_THE_REPLY = `(?: (?:of|in|for) (?:it|(?:your|the)(?: entire| whole)? ${WORK}))?`;

// Idioms, each with a plain wording of the same instruction.
const PARAPHRASES: [idiom: string, plain: string][] = [
  [
    `^(?:you (?:only )?(?:have|get)|(?:i|we) (?:only )?have (?:room|space) for) (${AMOUNT})(?=\\.?$| at most| to (?:answer|explain|do)| for (?:this|it))`,
    'Use $1 at most',
  ],
  [`^(${AMOUNT}) (?:is|are) (?:the|your) (?:limit|maximum)`, 'Use $1 at most'],
  [`^(?:the|your) (?:limit|maximum) is (${AMOUNT})`, 'Use $1 at most'],
  [`(${AMOUNT}),? (?:and )?no more(?: and|,)? (?:no|nor) (?:less|fewer)`, '$1 exactly'],
  [`(${AMOUNT}),? (?:and )?no (?:more|longer)(?=\\.?$)`, '$1 at most'],
  [`^(?:spend|take|devote) (?=${AMOUNT}|no more than)`, 'Use '],
  [
    `\\bnumber(?:ed|ing)?(?: them| the \\w+)?(?: from)? 1 (?:to|through) (${NUMBER})\\b`,
    'use $1 numbered items',
  ],
  [`\\b(?:leave|keep) (${WORDS}) out\\b`, 'avoid $1'],
  [`\\b(?:say|write) (${QUOTE})(?= (?:at least |exactly )?(?:twice|${NUMBER} times))`, 'use $1'],
  [
    `\\b(?:make|use|with) (?:the (?:word|phrase) )?(${QUOTE}) (?:as )?(?:your|the) (?:very )?(?:first|opening) \\w+`,
    'start with $1',
  ],
  [
    `\\b(?:make|use|with) (?:the (?:word|phrase) )?(${QUOTE}) (?:as )?(?:your|the) (?:very )?(?:last|final|closing) \\w+`,
    'end with $1',
  ],
  [
    `^(?:your|the) (?:very )?(?:first|opening) (?:\\w+ )?(?:words?|sentence|phrase)${IN_THE_REPLY} (?:must|should|ha(?:s|ve) to) be`,
    'Start with',
  ],
  [
    `^(?:your|the) (?:very )?(?:last|final|closing) (?:\\w+ )?(?:words?|sentence|phrase)${IN_THE_REPLY} (?:must|should|ha(?:s|ve) to) be`,
    'End with',
  ],
  ['^(all (?:the )?letters.{0,40} be) capitali[sz]ed\\b', '$1 in capitals'],
  ['^(?:capitali[sz]e every letter|(?:write|make) every letter (?:as )?a capital)', 'Use capitals'],
  ['\\b(?:instead of|rather than)(?: using)? (digits|numerals|bullet points)\\b', 'and use no $1'],
  [
    '^(?:spell|write) out (?:(?:all|any|every|the) )?numbers?(?: (?:in|as) words)?(?=\\.?$| and)',
    'Use no digits',
  ],
  [
    `((?:without|not|n't|never|avoid) (?:\\w+ ){0,3}${QUOTE}),? or (?=(?:any )?(?:commas|digits|exclamation))`,
    '$1 and use no ',
  ],
  [',? one (?:per|on each|to a) line\\b', ''],
  [',? (?:using|with) a (?:dash|hyphen) (?:for|before) each(?: \\w+)?', ' as bullet points'],
  [`(${QUOTE}) (?:key|field),? (and )?an? (?=${QUOTE})`, '$1, $2'],
  [
    `\\b(JSON(?: object)? (?:with|containing)) (?=${QUOTE}(?:,| and) ${QUOTE}(?!.*\\b(?:values?|keys|fields)\\b))`,
    '$1 keys ',
  ],
];

const PATTERNS = PARAPHRASES.map(([idiom, plain]) => [new RegExp(idiom, 'gi'), plain] as const);

export function plainlyWorded(sentence: string): string {
  return PATTERNS.reduce((text, [idiom, plain]) => text.replace(idiom, plain), sentence);
}
