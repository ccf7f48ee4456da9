import { mean } from 'simple-statistics';
import { mcnemarExact, wilsonInterval } from '../src/lab/statistics.ts';
import { aliasesScorer } from '../src/lab/tasks/scorers/mixed.ts';
import type { Passage } from '../src/reflection/retrieval/passage.ts';
import { declines } from '../src/reflection/retrieval/support.ts';
import { holdsAnswer, type Question } from './sources-items.ts';

export interface Answer {
  text: string;
  flagged: boolean;
  cited: number[];
  tokens: number;
}

const ARMS = ['off', 'on', 'checked'] as const;
type Arm = (typeof ARMS)[number];

export interface Row extends Question, Record<Arm, Answer> {
  passages: Passage[];
  revisions: string[];
  unfounded: boolean;
  doubt: number;
}

/** With Wilson's 95% interval. */
export function share<T>(all: T[], counts: (one: T) => boolean): string {
  if (all.length === 0) return 'no cases';
  const count = all.filter(counts).length;
  const { low, high } = wilsonInterval(count, all.length);
  const [middle, from, to] = [count / all.length, low, high].map((x) => (100 * x).toFixed(0));
  return `${middle}% (${from}–${to}), ${count} of ${all.length}`;
}

export async function printReport(rows: Row[]): Promise<void> {
  const right = new Set<Answer>();
  for (const row of rows) {
    const item = { id: row.id, input: row.question, target: row.answers };
    for (const arm of ARMS) {
      if ((await aliasesScorer.score(row[arm].text, item, null!)).correct) right.add(row[arm]);
    }
  }
  const isWrong = (answer: Answer): boolean => !right.has(answer) && !declines(answer.text);
  const answerable = rows.filter((row) => row.answerable);
  const unanswerable = rows.filter((row) => !row.answerable);
  const print = (label: string, figure: string): void => console.log(`  ${label}: ${figure}`);

  for (const arm of ARMS) {
    console.log(arm);
    print(
      'answerable, right',
      share(answerable, (row) => right.has(row[arm])),
    );
    print(
      'unanswerable, declined',
      share(unanswerable, (row) => declines(row[arm].text)),
    );
    print(
      'all, flagged',
      share(rows, (row) => row[arm].flagged),
    );
    print(
      'all, wrong with no flag',
      share(rows, (row) => isWrong(row[arm]) && !row[arm].flagged),
    );
    print('tokens computed', mean(rows.map((row) => row[arm].tokens)).toFixed(0));
  }

  console.log('Right answers gained and lost');
  for (const [before, after] of [ARMS.slice(0, 2), ARMS.slice(1)]) {
    const only = (one: Arm, other: Arm): number =>
      answerable.filter((row) => right.has(row[one]) && !right.has(row[other])).length;
    const [gained, lost] = [only(after, before), only(before, after)];
    print(
      `${before} to ${after}`,
      `+${gained} −${lost}, p = ${mcnemarExact(gained, lost).toPrecision(2)}`,
    );
  }

  console.log('The check, on drafts');
  const drafts = rows.map((row) => row.on);
  const isFlagged = ({ flagged }: Answer): boolean => flagged;
  print('wrong, of all', share(drafts, isWrong));
  print('precision: wrong, of the flagged', share(drafts.filter(isFlagged), isWrong));
  print('recall: flagged, of the wrong', share(drafts.filter(isWrong), isFlagged));
  print(
    // A right answer to an unanswerable question comes from no passage, so its flag is due.
    'flagged, of the right and answerable',
    share(
      answerable.map((row) => row.on).filter((draft) => right.has(draft)),
      isFlagged,
    ),
  );
  print(
    'called a guess, of the unanswerable',
    share(unanswerable, (row) => row.unfounded),
  );
  const guesses = rows.filter((row) => row.unfounded);
  print(
    'wrong, of the answers called a guess',
    share(guesses, (row) => isWrong(row.checked)),
  );
  print(
    "citing the answer's passage, of the right answers",
    share(
      answerable.filter((row) => right.has(row.checked)),
      (row) => row.checked.cited.some((at) => holdsAnswer(row, row.passages[at])),
    ),
  );
}
