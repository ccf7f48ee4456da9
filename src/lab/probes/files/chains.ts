import type { ProtocolId, WrongChain } from '../problem.ts';
import { isSameQuantity, quantityIn } from '../../tasks/scorers/number.ts';
import { finalNumber } from '../../../reflection/text/numbers/final-number.ts';
import type { Row } from '../../tasks/files/table.ts';
import { locateMistake } from './first-difference.ts';
import { textIn, type ChainColumns, type RowProblem } from './layout.ts';

export const ENDS_RIGHT = 'whose chain ends on the right answer';

/** Gives a chain its kind and, where the right chain shows it, the place of its mistake. */
export function plant(
  chain: Omit<WrongChain, 'mistake' | 'kind'>,
  question: Pick<RowProblem, 'target' | 'clean'>,
  protocol: ProtocolId,
  row: Row,
  columns: ChainColumns,
): Pick<RowProblem, 'wrongChains' | 'lack'> {
  if (!chain.text) return { wrongChains: [] };
  if (question.target.some((right) => isSameAnswer(right, chain.answer, protocol))) {
    return { wrongChains: [], lack: ENDS_RIGHT };
  }
  const kind = plainKind(textIn(row, columns.kind)) || null;
  const { clean } = question;
  const place = clean === null ? null : locateMistake(chain.text, clean, protocol === 'maths');
  const mistake = place && { kind, ...place };
  return { wrongChains: [{ ...chain, mistake, ...(kind && !place && { kind }) }] };
}

/** One kind is often typed in several ways. */
function plainKind(typed: string): string {
  return typed.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');
}

export function isSameAnswer(right: string, given: string, protocol: ProtocolId): boolean {
  if (!given) return false;
  // In Python, a space or a capital letter within a string makes another answer.
  if (protocol.startsWith('code')) return right === given;
  const key = protocol === 'maths' && quantityIn(right);
  if (key) {
    const found = finalNumber(given);
    return found !== null && isSameQuantity(found, key);
  }
  const bare = (text: string): string => text.toLowerCase().replace(/\s|\.$/g, '');
  return bare(right) === bare(given);
}

/** What follows "answer is" or "Answer:" on a chain's last line. */
export function statedAnswer(chain: string): string {
  const parts = chain.slice(chain.lastIndexOf('\n') + 1).split(/answer(?: is:?|:) /i);
  return parts.length > 1 ? parts.at(-1)!.trim().replace(/\.$/, '') : '';
}
