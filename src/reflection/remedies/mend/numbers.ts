import { capitalised } from '../../instructions/spans.ts';
import { SCALES, TENS, UNITS } from '../../numbers/words.ts';

const STEPS = Object.entries({ hundred: 100, ...SCALES }).reverse();
// A number that stands alone: not "H2O", "3rd", "$5", "10:30" or "1/2".
const PLAIN_NUMBER =
  /(?<![\p{L}\p{N}$£€:/.,-])(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:\.(\d{1,6}))?(%)?(?![\p{L}\p{N}°]|[:/.,-]\d)/gu;

/** Writes numbers in English words, and turns a numbered list into bullets. */
export function spellNumbers(text: string): string {
  const bulleted = text.replace(/^( {0,8})\d{1,3}[.)](?= )/gm, '$1-');
  return bulleted.replace(
    PLAIN_NUMBER,
    (_, whole: string, decimals: string | undefined, percent: string | undefined, at: number) => {
      const before = bulleted.slice(Math.max(0, at - 12), at);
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
