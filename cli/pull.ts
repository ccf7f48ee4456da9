import { Option, type Command } from 'commander';
import { EMBEDDER, isEmbedder } from '../src/engine/external/embeddings/spec.ts';
import { Fault } from '../src/engine/fault.ts';
import { cacheRoot, hubUrl } from '../src/engine/hosts/node/environment.ts';
import { pulledRevisions, type CachedRevision } from '../src/engine/hosts/node/hub-cache.ts';
import { PRECISION_CHOICES, type Precision } from '../src/engine/model.ts';
import type { ModelName } from '../src/engine/spec.ts';
import { fillMirror, megabytes } from './server/fill.ts';
import { namesWithBase, shortName } from './server/model-names.ts';
import { aligned, clearStatus, printBlocks, printJson, printLine, showLoading } from './terminal.ts';

interface PullOptions {
  precision?: Precision;
  json?: boolean;
}

interface PulledModel extends ModelName {
  commit: string | null;
  bytes: number;
  /** Whether every file is there, at its size. */
  complete: boolean;
  folder: string;
  files: { file: string; bytes: number }[];
  absent: string[];
}

export function addPullCommand(program: Command): void {
  program
    .command('pull')
    .description('download models, so that "serve" offers them with no internet')
    .argument('[models...]', 'hub ids, each with @revision if wanted; none lists what is there')
    .addOption(
      new Option('--precision <precision>', 'only this, not all that browsers choose').choices(
        PRECISION_CHOICES,
      ),
    )
    .option('--json', 'print the models as JSON')
    .action(pull);
}

async function pull(texts: string[], { precision, json }: PullOptions): Promise<void> {
  const filled = new Map<string, CachedRevision>();
  const fill = async (name: ModelName, base?: ModelName): Promise<void> => {
    const shelves = await fillMirror(name, {
      hubUrl: hubUrl(),
      cacheRoot: cacheRoot(),
      token: process.env.HF_TOKEN,
      base,
      precision,
      onModel(model, bytes) {
        printLine(`Pulling ${shortName(model)} (${megabytes(bytes)})`);
        return showLoading(shortName(model));
      },
    });
    for (const shelf of shelves) filled.set(shelf.folder.location, shelf);
  };
  // Every name is read before the first download.
  const names = texts.map(namesWithBase);
  for (const [name, base] of names) await fill(name, base);
  if (names.length > 0 && !names.some(([name]) => isEmbedder(name))) {
    await fill(EMBEDDER).catch(goOnWithoutEmbedder);
  }
  clearStatus();
  const shelves =
    texts.length > 0
      ? [...filled.values()]
      : (await pulledRevisions(cacheRoot())).map(({ shelf }) => shelf);
  const pulled = await Promise.all(shelves.map(describe));
  const models = pulled.filter((model) => !isEmbedder(model));
  const embedder = pulled.find(isEmbedder) ?? null;
  if (json) printJson({ models, embedder });
  else if (pulled.length > 0) printTable(embedder ? [...models, embedder] : models);
  else printLine('No model has been pulled. Run "second-thought pull MODEL".');
}

function goOnWithoutEmbedder(error: unknown): void {
  if (!(error instanceof Fault)) throw error;
  printLine(
    `The search model was not pulled, so a room can chat but not search Memory or sources by meaning. Run "second-thought pull ${EMBEDDER.id}" to see why.`,
  );
}

async function describe(shelf: CachedRevision): Promise<PulledModel> {
  const { commit, files: sizes, absent } = (await shelf.pulled())!;
  const files = Object.entries(sizes).map(([file, bytes]) => ({ file, bytes }));
  const held = await Promise.all(files.map(({ file }) => shelf.folder.open(file)));
  return {
    ...shelf.name,
    commit,
    bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
    complete: files.every(({ bytes }, at) => held[at]?.size === bytes),
    folder: shelf.folder.location,
    files,
    absent,
  };
}

function printTable(models: PulledModel[]): void {
  const rows = models.map((model) => [
    shortName(model),
    model.commit?.slice(0, 7) ?? '',
    String(model.files.length),
    megabytes(model.bytes),
    model.complete ? 'ready' : 'pull again',
  ]);
  printBlocks([aligned([['Model', 'Commit', 'Files', 'Size', 'State'], ...rows])]);
  printLine(
    `They are kept in ${cacheRoot()}. "second-thought serve --host" offers them to a room.`,
  );
}
