import { fidelityOf } from '../../reflection/text/fidelity.ts';
import type { Row, Voucher } from './row.ts';

// A row keeps the words of each finding, and not the name of its check.
const FAULT_OF_FORM = /^The (?:prompt asks for|glossary has|house rules forbid) /m;
const UNWANTED = /(?<=(?:a reply without|house rules forbid|" for) ")[^"]+/g;

/** Takes back any word for a revision that rests on its form, unless it keeps the content too. */
export function heldToContent(row: Row): Row {
  const { prompt, answer, improved, critique, known, betterBy } = row;
  const isOnForm = (voucher: Voucher): boolean =>
    voucher === 'check'
      ? FAULT_OF_FORM.test(critique)
      : voucher === 'scorer' && known?.scorer === 'constraints';
  if (improved === null || !betterBy.some(isOnForm)) return row;
  const fidelity = fidelityOf(answer, improved, {
    question: prompt.at(-1)!.content,
    forbidden: critique.match(UNWANTED) ?? [],
    mustGrow: improved.length > answer.length,
  });
  return fidelity === 'kept' ? row : { ...row, betterBy: betterBy.filter((one) => !isOnForm(one)) };
}
