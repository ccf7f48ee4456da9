import type { WrongChain } from '../problem.ts';

const NUMBER = String.raw`\d*\.?\d+`;
const FLAT_SUM = new RegExp(String.raw`(-?${NUMBER}(?: [-+*/] -?${NUMBER})+) = (-?${NUMBER})`, 'g');

export function numbersIn(text: string): number[] {
  return (text.replace(/(?<=\d),(?=\d{3})/g, '').match(new RegExp(NUMBER, 'g')) ?? []).map(Number);
}

/** Shares no code with what it checks. Brackets are worked out from the inside. */
export function calculate(sum: string): number {
  const inner = /\(([^()]*)\)/.exec(sum);
  if (inner) return calculate(sum.replace(inner[0], `${calculate(inner[1])}`));
  const terms = sum.replaceAll(' ', '').split(/(?<=[\d.])(?=[-+])/);
  return terms.reduce((total, term) => {
    const [first, ...factors] = term.split(/(?=[*/])/);
    const product = factors.reduce(
      (value, factor) => (factor[0] === '*' ? value * +factor.slice(1) : value / +factor.slice(1)),
      Number(first.replace(/^[-+]-/, (signs) => (signs === '--' ? '' : '-'))),
    );
    return total + product;
  }, 0);
}

function countWrong(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].filter(
    ([, sum, result]) => !(Math.abs(calculate(sum) - Number(result)) < 1e-6),
  ).length;
}

/** Sums with no brackets and no words in them. */
export const wrongSums = (text: string) => countWrong(text, FLAT_SUM);

export const wrongNotes = (text: string) => countWrong(text, /<<([^=<>]*)=([^=<>]*)>>/g);

export const slipsIn = ({ mistake }: WrongChain) => (mistake?.kind === 'arithmetic slip' ? 1 : 0);

/** The chain with its mistake in square brackets. */
export function bracketed({ text, mistake }: WrongChain): string {
  const { start, end } = mistake!;
  return `${text.slice(0, start)}[${text.slice(start, end)}]${text.slice(end)}`;
}
