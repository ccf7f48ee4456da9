import { capitalised, spansOf, VERBATIM } from '../../../checks/instructions/spans.ts';
import { SCALES, TENS, UNITS } from '../../../text/numbers/words.ts';

const STEPS = Object.entries({ hundred: 100, ...SCALES }).reverse();
// A number that stands alone: not "H2O", "3rd", "$5", "10:30", "1/2", "007" or "555 0100".
const PLAIN_NUMBER =
  /(?<![\p{L}\p{N}\p{Sc}:/.,#+^=_−-]|\d\)? )(?!0\d)(\d{1,3}(?:,\d{3}){1,3}|\d{1,4})(?:\.(\d{1,6}))?(%)?(?![\p{L}\p{N}°^!_%]|[:/.,-]\d|\)? \d)/gu;
// "Apollo 11" and "221 Baker Street" are names.
const NAME_BEFORE =
  /(?<!\b(?:In|By|On|At|Of|The|About|Since|Until|Over|Only)) $(?<=\p{Lu}[\p{L}.]* )/u;
const NAME_AFTER = /^ \p{Lu}/u;

/** Writes numbers in English words, and turns a numbered list into bullets. */
export function spellNumbers(text: string): string {
  const verbatim = spansOf(VERBATIM, text);
  return text
    .replace(
      PLAIN_NUMBER,
      (
        found,
        whole: string,
        decimals: string | undefined,
        percent: string | undefined,
        at: number,
      ) => {
        const before = text.slice(Math.max(0, at - 40), at);
        const after = text.slice(at + found.length, at + found.length + 2);
        const isMarker = /(?:^|\n) *$/.test(before) && /^[.)] /.test(after);
        const isNamed = NAME_BEFORE.test(before) || NAME_AFTER.test(after);
        if (isMarker || isNamed || verbatim.some(({ start, end }) => start <= at && at < end)) {
          return found;
        }
        const isYear =
          /^1[1-9][1-9]\d$/.test(whole) && /\b(?:in|since|by|until|year|\d,) $/i.test(before);
        const words = [
          isYear
            ? `${inWords(Number(whole.slice(0, 2)))} ${inWords(Number(whole.slice(2)))}`
            : inWords(Number(whole.replaceAll(',', ''))),
          ...(decimals ? ['point', ...[...decimals].map((digit) => UNITS[Number(digit)])] : []),
          ...(percent ? ['per cent'] : []),
        ].join(' ');
        return /(?:^|[.!?] |\n)$/.test(before) ? capitalised(words) : words;
      },
    )
    .replace(/^( {0,8})\d{1,2}[.)](?= )/gm, (marker, indent: string) =>
      verbatim.length > 0 ? marker : `${indent}-`,
    );
}

function inWords(value: number): string {
  if (value < 20) return UNITS[value];
  if (value < 100)
    return TENS[Math.floor(value / 10) - 2] + (value % 10 ? `-${UNITS[value % 10]}` : '');
  const [name, size] = STEPS.find(([, step]) => value >= step)!;
  const rest = value % size;
  const tail = rest === 0 ? '' : `${rest < 100 ? ' and' : ''} ${inWords(rest)}`;
  return `${inWords(Math.floor(value / size))} ${name}${tail}`;
}
