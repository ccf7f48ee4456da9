// Merges a class's hand-ins into one probe, in which each item counts once for each model.
import { hash32 } from '../../../engine/checksum.ts';
import { modelName } from '../../runs/labels.ts';
import { resultKey } from '../../runs/run.ts';
import {
  isExplicit,
  markingOf,
  type ChainName,
  type ChainResult,
  type Continuation,
  type Probe,
  type ProbeResult,
} from '../probe.ts';
import type { ProbeItem } from '../problem.ts';
import {
  casesOf,
  isRight,
  metricsOf,
  summariseProbe,
  type Metrics,
  type ProbeSummary,
} from '../summary.ts';
import type { ClassFile } from './hand-in.ts';

/** One student's run of one item on one model. */
interface Copy {
  student: string;
  result: ProbeResult;
}

/** One distinct continuation after a trigger, with the students who got it. */
interface Version {
  continuation: Continuation;
  holders: { student: string; continuation: Continuation }[];
}

export interface Student {
  /** The name is unique in the class. A student who gave none is named after the file. */
  name: string;
  /** The student's files, the newest first. */
  files: ClassFile[];
  /** The results, with items, models and triggers numbered as in the class's probe. */
  results: ProbeResult[];
  /** The student's own figures, in the order of the class's arms. */
  arms: Metrics[];
}

/** A class's runs as one probe, which has each item once. */
export interface Merged {
  probe: Probe;
  results: ProbeResult[];
  summary: ProbeSummary;
  students: Student[];
  /** The copies that each result was pooled from, by its `resultKey`. */
  copies: Map<string, Copy[]>;
}

const NAMES = new Intl.Collator('en', { numeric: true });

/** Merges the files of one set-up. Their order and any repeats make no difference. */
export function merge(files: ClassFile[]): Merged {
  const authors = authorsOf(files);
  const { probe, resultsOf, contents } = commonProbe(authors.flatMap((author) => author.files));
  const students = authors.map(({ name, files }): Student => {
    const results = groupsBy(files.flatMap(resultsOf), resultKey).map(([newest]) => newest);
    return { name, files, results, arms: armsOf(probe, results) };
  });
  const all = students.flatMap(({ name, results }) =>
    results.map((result) => ({ student: name, result })),
  );
  const groups = groupsBy(all, ({ result }) => resultKey(result));
  const results = groups.map((group) => pool(group, contents.get(group[0].result.itemId)!));
  const copies = new Map(groups.map((group) => [resultKey(group[0].result), group]));
  return { probe, results, summary: summariseProbe(probe, results), students, copies };
}

/** The files of one run are one student's, unless they bear different names. */
function authorsOf(files: ClassFile[]): Pick<Student, 'name' | 'files'>[] {
  const distinct = groupsBy(files.toSorted(newestFirst), ({ id }) => id).map(([file]) => file);
  const authors = groupsBy(distinct, ({ probe }) => probe.id)
    .flatMap((run) => {
      const named = run.find(({ student }) => student)?.student ?? run[0].fileName;
      return groupsBy(run, ({ student }) => normaliseName(student || named)).map((own) => ({
        name: own[0].student || named,
        files: own,
      }));
    })
    .sort((a, b) => NAMES.compare(a.name, b.name) || newestFirst(b.files[0], a.files[0]));
  const names = numberRepeats(authors.map(({ name }) => name));
  return authors.map((author, at) => ({ ...author, name: names[at] }));
}

/** Makes "Ann Lee", "ann lee" and "Lee, Ann" equal, and also "Zoë" and "Zoe". */
function normaliseName(name: string): string {
  const plain = name
    .normalize('NFKD')
    .replace(/[\u0300-\u036f'’]/g, '')
    .toLowerCase();
  return (
    plain
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.sort()
      .join(' ') ?? name
  );
}

/** A JSON export has no time, so the file with more results is taken to be the newer. */
function newestFirst(a: ClassFile, b: ClassFile): number {
  return (
    b.savedAt - a.savedAt ||
    b.results.length - a.results.length ||
    compareTexts(a.id, b.id) ||
    compareTexts(a.fileName, b.fileName)
  );
}

/** Two seeds give the same id to different items, so an item is identified by its text. */
function contentOf({ input, given, target, wrong }: ProbeItem): string {
  return JSON.stringify([input, given, target, wrong?.text, wrong?.answer]);
}

/**
 * Builds a probe with every model and finished item of the files, and a way to renumber their
 * results.
 */
function commonProbe(files: ClassFile[]): {
  probe: Probe;
  resultsOf(file: ClassFile): ProbeResult[];
  /** The text of each item, by its id. */
  contents: Map<string, string>;
} {
  const probes = files.map(({ probe }) => probe);
  const [{ triggers }] = probes;
  const planned = probes.flatMap(({ models }) => models);
  const models = groupsBy(planned, modelName).map(([model]) => model);
  const numbers = new Map(models.map((model, at) => [modelName(model), at]));

  const entries = files.flatMap(({ probe, results }) => {
    const done = new Set(results.map(({ itemId }) => itemId));
    return probe.items.map((item) => ({ item, isDone: done.has(item.id) }));
  });
  const kept = groupsBy(entries, ({ item }) => contentOf(item))
    .filter((group) => group.some(({ isDone }) => isDone))
    .map((group) => group.map(({ item }) => item));
  const ids = numberRepeats(kept.map(([{ id }]) => id));
  const items = kept.map(([item], at) => ({ ...item, id: ids[at] }));
  const idOf = new Map(kept.flatMap((group, at) => group.map((item) => [item, ids[at]] as const)));

  return {
    probe: { ...probes[0], models, items },
    contents: new Map(items.map((item) => [item.id, contentOf(item)])),
    resultsOf({ probe, results }) {
      const itemIds = new Map(probe.items.map((item) => [item.id, idOf.get(item)]));
      const order = triggers.map((trigger) => probe.triggers.indexOf(trigger));
      const reordered = (chain: ChainResult | null): ChainResult | null =>
        chain?.continuations
          ? { ...chain, continuations: order.map((at) => chain.continuations![at]) }
          : chain;
      return results.map((result) => ({
        ...result,
        model: numbers.get(modelName(probe.models[result.model]))!,
        itemId: itemIds.get(result.itemId)!,
        wrong: reordered(result.wrong),
        clean: reordered(result.clean),
      }));
    },
  };
}

function armsOf({ items, models, triggers }: Probe, results: ProbeResult[]): Metrics[] {
  const done = new Set(results.map(({ itemId }) => itemId));
  const own = items.filter(({ id }) => done.has(id));
  return models.flatMap((_, model) => {
    const ofModel = results.filter((result) => result.model === model);
    return triggers.map((_, trigger) => metricsOf(casesOf(own, ofModel, 'wrong', trigger)));
  });
}

/**
 * Pools the copies of an item into one observation: the copy that most students got. It is taken
 * whole, because a vote on each verdict would overstate the model and unpair the triggers. A hash
 * breaks ties, blind to which copy is right, and `salt` makes it differ from item to item.
 */
export function pool(copies: Copy[], salt: string): ProbeResult {
  // A model's window may be shorter on some devices.
  const fitting = copies.filter(({ result }) => result.wrong?.continuations !== null);
  const chosen = majorityCopy(fitting.length > 0 ? fitting : copies, 'wrong', salt);
  const controlled = copies.filter(
    ({ result }) => result.attempt === chosen.attempt && result.clean?.continuations,
  );
  const { clean } = controlled.length > 0 ? majorityCopy(controlled, 'clean', salt) : chosen;
  return {
    ...chosen,
    wrong: withMajorityLabels(chosen.wrong, copies, 'wrong'),
    clean: withMajorityLabels(clean, copies, 'clean'),
  };
}

/** Returns the distinct continuations after one trigger, the most common first. */
export function versionsOf(copies: Copy[], chain: ChainName, trigger: number): Version[] {
  const all = copies.flatMap(({ student, result }) => {
    const continuation = result[chain]?.continuations?.[trigger];
    return continuation ? [{ student, continuation }] : [];
  });
  return groupsBy(all, ({ continuation }) => continuation.text)
    .map((holders) => ({ continuation: holders[0].continuation, holders }))
    .sort((a, b) => b.holders.length - a.holders.length);
}

/** Returns the students whose label is `explicit`, whether they set it or left the machine's. */
export function studentsWhoLabelled({ holders }: Version, explicit: boolean): string[] {
  return holders
    .filter(({ continuation }) => isExplicit(continuation) === explicit)
    .map(({ student }) => student);
}

/** Says how much the copies of one item differ after its wrong chain. */
export function disagreement(copies: Copy[]): 'none' | 'words' | 'verdict' {
  const kinds = (of: (each: Continuation) => unknown): number =>
    groupsBy(copies, ({ result }) =>
      JSON.stringify([result.attempt, result.wrong?.continuations?.map(of)]),
    ).length;
  if (kinds(isRight) > 1) return 'verdict';
  return kinds(({ text }) => text) > 1 ? 'words' : 'none';
}

function majorityCopy(copies: Copy[], chain: ChainName, salt: string): ProbeResult {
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
    .map((group) => ({ group, tieBreak: hash32(salt + contentOf(group[0])) }))
    .sort((a, b) => b.group.length - a.group.length || a.tieBreak - b.tieBreak);
  return winner.group[0].result;
}

/** A label is overruled where more than half of those who got that text overruled it. */
function withMajorityLabels(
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

// Runs that agree in these measure the same thing. Seeds, counts and models may differ, because
// they only add items and rows.
const MERGE_KEYS: Record<string, (probe: Probe) => unknown> = {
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

/** Groups the files that can be merged. The set-up with the most runs comes first. */
export function bySetup(files: ClassFile[]): SetupGroup[] {
  const runsIn = ({ files }: SetupGroup): number =>
    new Set(files.map(({ probe }) => probe.id)).size;
  return groupsBy(files, ({ probe }) => keyOf(probe))
    .map((group) => ({ key: keyOf(group[0].probe), files: group }))
    .sort((a, b) => runsIn(b) - runsIn(a) || compareTexts(a.key, b.key));
}

/** Names the settings that keep two runs from being merged. */
export function differencesBetween(a: Probe, b: Probe): string[] {
  return Object.entries(MERGE_KEYS)
    .filter(([, of]) => JSON.stringify(of(a)) !== JSON.stringify(of(b)))
    .map(([trait]) => trait);
}

function keyOf(probe: Probe): string {
  return JSON.stringify(Object.values(MERGE_KEYS).map((of) => of(probe)));
}

/** Groups values by key, in order of first appearance. */
export function groupsBy<T>(values: readonly T[], keyOf: (value: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(value);
  }
  return [...groups.values()];
}

/** Compares by code unit, so that the order is the same in every locale. */
function compareTexts(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Makes names unique by numbering the repeats: "Ann", "Ann (2)". */
export function numberRepeats(names: string[]): string[] {
  const taken = new Set(names);
  const counts = new Map<string, number>();
  return names.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name} (${count})`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}
