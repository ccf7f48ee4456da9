import { badInput } from '../../../engine/fault.ts';
import { isTableFile } from './read.ts';
import { quote, quoteAll } from './table.ts';

export interface HubFile {
  path: string;
  size: number;
}

/** One split of one configuration, in one or more shards. */
export interface HubPart {
  config: string;
  split: string;
  files: HubFile[];
  /** Set where the files are not those of the main branch. */
  revision?: string;
}

/** The branch on which the hub keeps a data set as Parquet, at CONFIG/SPLIT/0000.parquet. */
export const CONVERTED = 'refs/convert/parquet';

// The splits that a model is least likely to have been trained on come first.
const SPLITS = 'test testing devtest validation valid val dev eval evaluation train training'.split(
  ' ',
);
const OTHER_SPLIT = 'all';
const DEFAULT_CONFIGS = ['default', 'main'];
const NOT_DATA = /(^|\/)(\.|(dataset_infos?|dataset_dict|state|config|metadata)\.json$)/;
const SHARD = /-\d{5}-of-\d{5}.*$/;

/** Gives "test.jsonl" for "test.jsonl.gz". */
export function unpackedName(path: string): string {
  return path.replace(/\.gz$/i, '');
}

/** Groups a repository's files into configurations and splits, by their names. */
export function partsOf(files: HubFile[], revision?: string): HubPart[] {
  const parts = new Map<string, HubPart>();
  for (const file of files.toSorted((a, b) => a.path.localeCompare(b.path))) {
    const path = unpackedName(file.path);
    if (!isTableFile(path) || NOT_DATA.test(path)) continue;
    const { config, split } = configAndSplitOf(path, revision === CONVERTED);
    const key = `${config}\n${split}`;
    const part = parts.get(key) ?? { config, split, files: [], revision };
    part.files.push(file);
    parts.set(key, part);
  }
  return [...parts.values()].map((part) => ({ ...part, files: inOneFormat(part.files) }));
}

export function choosePart(
  id: string,
  parts: HubPart[],
  asked: { config?: string; split?: string },
): HubPart {
  if (parts.length === 0) {
    throw badInput(`${id} has no CSV, TSV, JSON or Parquet files. Choose another data set.`);
  }
  const configs = [...new Set(parts.map(({ config }) => config))];
  const config =
    asked.config ??
    (configs.length === 1 ? configs[0] : DEFAULT_CONFIGS.find((name) => configs.includes(name)));
  const offered = parts.filter((part) => part.config === config);
  if (offered.length === 0) {
    const cause = config ? `no configuration ${quote(config)}` : 'several configurations';
    throw badInput(`${id} has ${cause}. Choose from ${quoteAll(configs, 100)} (--config).`);
  }
  const splits = offered.map(({ split }) => split);
  const split = asked.split ?? SPLITS.find((name) => splits.includes(name)) ?? splits[0];
  const part = offered.find((candidate) => candidate.split.toLowerCase() === split.toLowerCase());
  if (part) return part;
  throw badInput(`${id} has no split ${quote(split)}. Choose from ${quoteAll(splits)} (--split).`);
}

/** Reads "main/test-00000-of-00001.parquet", "main/test/0000.parquet" and "algebra_test.csv". */
function configAndSplitOf(path: string, isConverted: boolean): { config: string; split: string } {
  const folders = path.replace(/\.\w+$/, '').split('/');
  const name = folders.pop() ?? '';
  const stem = name.replace(SHARD, '');
  const words = stem.split(/[-_.]/);
  // The hub converts only the start of a very large split, and calls that "partial-train".
  const splitIn = (word: string): string => word.toLowerCase().replace(/^partial-/, '');
  const isSplit = (word: string): boolean => SPLITS.includes(splitIn(word));
  const isShard = stem !== name;
  const split = isShard
    ? stem
    : (words.findLast(isSplit) ?? (isConverted ? folders.at(-1) : folders.findLast(isSplit)));
  const rest = isShard ? [] : words.filter((word) => word !== split && !/^\d+$/.test(word));
  const config = [
    ...folders.filter((folder) => folder.toLowerCase() !== 'data' && folder !== split),
  ];
  if (rest.length > 0) config.push(split ? rest.join('_') : stem);
  const named = split && isSplit(split) ? splitIn(split) : split;
  return { config: config.join('/') || 'default', split: named ?? OTHER_SPLIT };
}

/** A repository may hold the same rows twice, as Parquet and in another format. */
function inOneFormat(files: HubFile[]): HubFile[] {
  const ending = ({ path }: HubFile): string => path.slice(path.lastIndexOf('.'));
  const endings = files.map(ending);
  const kept = endings.includes('.parquet') ? '.parquet' : endings[0];
  return files.filter((file) => ending(file) === kept);
}
