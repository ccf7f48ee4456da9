import { modelName } from '../../experiments/labels.ts';
import { markingOf, type Probe } from '../probe.ts';
import { compareTexts, groupsBy } from './grouping.ts';
import type { ClassFile } from './hand-in.ts';

// Runs that agree in these measure the same thing. Seeds, counts and models may differ: they only
// add items and rows.
const TRAITS: Record<string, (probe: Probe) => unknown> = {
  problems: ({ source, protocol }) => [source, protocol],
  'kind of reflection': ({ reflection }) => reflection,
  prompt: ({ mode }) => mode,
  // The paper's rule is the same in every edition.
  marking: (probe) => (markingOf(probe) === 'paper' ? 'paper' : probe.edition),
  triggers: ({ triggers }) => triggers.toSorted(),
  'number of new tokens': ({ maxTokens }) => maxTokens,
  judge: ({ critic }) => critic && modelName(critic),
};

/** Files that can be merged. */
interface SetupGroup {
  key: string;
  files: ClassFile[];
}

/** The set-up that most runs share comes first. */
export function bySetup(files: ClassFile[]): SetupGroup[] {
  const runsIn = ({ files }: SetupGroup): number =>
    new Set(files.map(({ probe }) => probe.id)).size;
  return groupsBy(files, ({ probe }) => keyOf(probe))
    .map((group) => ({ key: keyOf(group[0].probe), files: group }))
    .sort((a, b) => runsIn(b) - runsIn(a) || compareTexts(a.key, b.key));
}

/** In plain words, what keeps two runs from being merged. */
export function differencesBetween(a: Probe, b: Probe): string[] {
  return Object.entries(TRAITS)
    .filter(([, of]) => JSON.stringify(of(a)) !== JSON.stringify(of(b)))
    .map(([trait]) => trait);
}

function keyOf(probe: Probe): string {
  return JSON.stringify(Object.values(TRAITS).map((of) => of(probe)));
}
