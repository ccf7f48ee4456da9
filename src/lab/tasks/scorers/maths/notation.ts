// Brings LaTeX, Unicode and typed maths to one notation, so that the parser needs to know only that.

import { ungrouped } from '../../../../reflection/text/numbers.ts';

export const FUNCTION_NAMES = [
  ...['arcsin', 'arccos', 'arctan', 'sinh', 'cosh', 'tanh'],
  ...['sin', 'cos', 'tan', 'cot', 'sec', 'csc', 'exp', 'ln', 'log', 'abs'],
] as const;

/** Words that are maths even when typed without a backslash. */
export const MATHS_WORDS = [...FUNCTION_NAMES, 'sqrt', 'pi', 'theta', 'alpha', 'beta'].join('|');

const SUPERSCRIPTS = /[⁰¹²³⁴-⁹⁻]+/g;
const PROSE = String.raw`\\(?:text(?:bf|it|rm|normal)?|mbox)`;

const REWRITES: [RegExp, string][] = [
  [/[−–]/g, '-'],
  [/(?<=\d)(?:,\\!\s*|\{,\}|\\,)(?=\d{3}(?!\d))/g, ''],
  [/\\\\(?:\[\w+\])?/g, ';'],
  [/\\(?:left|right|[bB]igg?[lr]?|displaystyle|q?quad)(?![a-zA-Z])|\\[,;:! ]|[~\s]/g, ' '],
  [/\\[()[\]]|\\?[$£€`]/g, ''],
  [/\^ ?(?:\\circ|\{ ?\\circ ?\})|°|\\degree/g, ''],
  [/\\%/g, '%'],
  [/\\[dtc](frac|binom)/g, '\\$1'],
  [/\\(?:math(?:rm|bf|it)|operatorname|boldsymbol) ?\{([^{}]*)\}/g, ' $1 '],
  // Words that close an amount are its unit.
  [
    new RegExp(
      String.raw`(?<=(?:[\d}]|\\pi) {0,3})${PROSE} ?\{(?! ?[ie]\})[^{}\d]+\}(?:\^\{?\d\}?)?$`,
    ),
    '',
  ],
  [new RegExp(String.raw`${PROSE} ?\{([^{}]*)\}`, 'g'), ' $1 '],
  [/\*\*/g, '^'],
  [/\\(?:cdot|times)|[×·⋅]/g, '*'],
  [/\\div|[÷⁄]/g, '/'],
  [/\\pm|\+\/-/g, '±'],
  [/\\mp/g, '∓'],
  [/\\le(?:q|qslant)?(?![a-z])|<=/g, '≤'],
  [/\\ge(?:q|qslant)?(?![a-z])|>=/g, '≥'],
  [/\\lt(?![a-z])/g, '<'],
  [/\\gt(?![a-z])/g, '>'],
  [/\\approx/g, '≈'],
  [/\\infty|\binf(?:inity)?\b/g, '∞'],
  [/\\in(?![a-z])/g, '∈'],
  [/\\cup|(?<=[)\]] ?)U(?= ?[([])/g, '∪'],
  [/\\[lr]?vert/g, '|'],
  [/\\langle|⟨/g, '('],
  [/\\rangle|⟩/g, ')'],
  [/\\(?:emptyset|varnothing)|∅|\bno (?:real )?solutions?\b/gi, '\\{\\}'],
  [/\\mathbb ?\{R\}|\ball real numbers\b/gi, '(-∞,∞)'],
  [/π/g, ' pi '],
  [/θ/g, ' theta '],
  [/√ ?(\d+)/g, '\\sqrt{$1}'],
  [/√/g, '\\sqrt '],
  [new RegExp(String.raw`(?<![\\a-zA-Z])(?:${MATHS_WORDS})(?![a-z]{2})`, 'g'), '\\$& '],
  [/ +/g, ' '],
];

export function normalise(written: string): string {
  const flat = written
    .replace(SUPERSCRIPTS, '^{$&}')
    .replace(/(?<=\d)[¼-¾⅐-⅞]/g, ' $&')
    .normalize('NFKC');
  const text = REWRITES.reduce((result, [form, plain]) => result.replace(form, plain), flat);
  // Inside brackets a comma separates: (12,102) is a pair.
  const joined = /[([]|\\\{/.test(text)
    ? text
    : ungrouped(text).replace(/(?<![\d.,])\d{1,3}(?:,\d{3})+(?!,?\d)/g, (digits) =>
        digits.replaceAll(',', ''),
      );
  return joined.trim().replace(/ ?[.,]$/, '');
}

/** Splits at each match of `separator` that lies outside all brackets. */
export function splitOutside(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  const marks = new RegExp(String.raw`([([{]|\\begin)|([)\]}]|\\end)|${separator.source}`, 'g');
  for (const mark of text.matchAll(marks)) {
    if (mark[1]) depth++;
    else if (mark[2]) depth--;
    else if (depth === 0) {
      parts.push(text.slice(start, mark.index));
      start = mark.index + mark[0].length;
    }
  }
  return [...parts, text.slice(start)].map((part) => part.trim());
}
