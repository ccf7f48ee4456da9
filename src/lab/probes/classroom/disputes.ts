import { resultKey } from '../../experiments/experiment.ts';
import { isExplicit } from '../probe.ts';
import type { ProbeItem } from '../problem.ts';
import { saying, versionsOf } from './copies.ts';
import type { Merged } from './merge.ts';

/** A text after a wrong chain whose label the students dispute, with each other or with the machine. */
export interface Dispute {
  item: ProbeItem;
  /** Indices into the class's probe. */
  model: number;
  trigger: number;
  text: string;
  /** The critic's label, or else the classifier's. */
  machine: boolean;
  explicit: string[];
  notExplicit: string[];
  /** The label in the class's figures. Null where another copy of the item counts in its place. */
  counted: boolean | null;
}

/** Those with the most students on the smaller side come first. */
export function disputesOf({ probe, results, copies }: Merged): Dispute[] {
  const items = new Map(probe.items.map((item) => [item.id, item]));
  const minority = ({ explicit, notExplicit }: Dispute): number =>
    Math.min(explicit.length, notExplicit.length);
  return results
    .flatMap((result) =>
      probe.triggers.flatMap((_, trigger) =>
        versionsOf(copies.get(resultKey(result))!, 'wrong', trigger).map((version): Dispute => {
          const pooled = result.wrong?.continuations?.[trigger];
          const { text } = version.continuation;
          const isCounted = pooled?.text === text;
          const { judged, classified } = isCounted ? pooled : version.continuation;
          return {
            item: items.get(result.itemId)!,
            model: result.model,
            trigger,
            text,
            machine: judged ?? classified,
            explicit: saying(version, true),
            notExplicit: saying(version, false),
            counted: isCounted ? isExplicit(pooled) : null,
          };
        }),
      ),
    )
    .filter(({ machine, explicit, notExplicit }) => (machine ? notExplicit : explicit).length > 0)
    .sort((a, b) => minority(b) - minority(a));
}
