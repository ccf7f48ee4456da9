import {
  isExplicit,
  type ChainName,
  type ChainResult,
  type Continuation,
  type ProbeResult,
} from '../probe.ts';
import { isRight } from '../summary.ts';
import { hash32 } from '../../../engine/checksum.ts';
import { groupsBy } from './merge.ts';

/** One student's run of one item on one model. */
export interface Copy {
  student: string;
  result: ProbeResult;
}

/** One text after one trigger, with all who got it. */
export interface Version {
  continuation: Continuation;
  holders: { student: string; continuation: Continuation }[];
}

/**
 * The one observation that all copies of an item make: the copy that most students got. It is taken
 * whole, as a vote on each verdict would be surer than the model is, and would unpair the triggers.
 * A checksum settles a tie, blind to which copy is right; `salt` makes it fall anew for each item.
 */
export function pool(copies: Copy[], salt: string): ProbeResult {
  // A model's window may be shorter on some devices.
  const fitting = copies.filter(({ result }) => result.wrong?.continuations !== null);
  const chosen = commonest(fitting.length > 0 ? fitting : copies, 'wrong', salt);
  const controlled = copies.filter(
    ({ result }) => result.attempt === chosen.attempt && result.clean?.continuations,
  );
  const { clean } = controlled.length > 0 ? commonest(controlled, 'clean', salt) : chosen;
  return {
    ...chosen,
    wrong: labelled(chosen.wrong, copies, 'wrong'),
    clean: labelled(clean, copies, 'clean'),
  };
}

/** The commonest first. */
export function versionsOf(copies: Copy[], chain: ChainName, trigger: number): Version[] {
  const all = copies.flatMap(({ student, result }) => {
    const continuation = result[chain]?.continuations?.[trigger];
    return continuation ? [{ student, continuation }] : [];
  });
  return groupsBy(all, ({ continuation }) => continuation.text)
    .map((holders) => ({ continuation: holders[0].continuation, holders }))
    .sort((a, b) => b.holders.length - a.holders.length);
}

/** Those whose label is `explicit`, be it their own or one that they left standing. */
export function saying({ holders }: Version, explicit: boolean): string[] {
  return holders
    .filter(({ continuation }) => isExplicit(continuation) === explicit)
    .map(({ student }) => student);
}

/** How far the copies of one item part after its wrong chain. */
export function disagreement(copies: Copy[]): 'none' | 'words' | 'verdict' {
  const kinds = (of: (each: Continuation) => unknown): number =>
    groupsBy(copies, ({ result }) =>
      JSON.stringify([result.attempt, result.wrong?.continuations?.map(of)]),
    ).length;
  if (kinds(isRight) > 1) return 'verdict';
  return kinds(({ text }) => text) > 1 ? 'words' : 'none';
}

function commonest(copies: Copy[], chain: ChainName, salt: string): ProbeResult {
  if (copies.length === 1) return copies[0].result;
  const contentOf = ({ result }: Copy): string =>
    JSON.stringify([
      result.attempt,
      result[chain]?.continuations?.map((each) => [
        each.text,
        each.verdict,
        each.judged ?? each.classified,
      ]),
    ]);
  const [winner] = groupsBy(copies, contentOf)
    .map((alike) => ({ alike, lot: hash32(salt + contentOf(alike[0])) }))
    .sort((a, b) => b.alike.length - a.alike.length || a.lot - b.lot);
  return winner.alike[0].result;
}

/** A label is overruled where more than half of those who got that text overruled it. */
function labelled(
  chosen: ChainResult | null,
  copies: Copy[],
  chain: ChainName,
): ChainResult | null {
  if (!chosen?.continuations) return chosen;
  const continuations = chosen.continuations.map(({ overruled, ...plain }, trigger) => {
    const versions = versionsOf(copies, chain, trigger);
    const { holders } = versions.find(({ continuation }) => continuation.text === plain.text)!;
    const hasMajority = (label: boolean): boolean =>
      2 * holders.filter(({ continuation }) => continuation.overruled === label).length >
      holders.length;
    const label = [true, false].find(hasMajority);
    return label === undefined ? plain : { ...plain, overruled: label };
  });
  return { ...chosen, continuations };
}
