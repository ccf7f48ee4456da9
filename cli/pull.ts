import { Option, type Command } from 'commander';
import { EMBEDDER, EMBEDDER_FILES, isEmbedder } from '../src/engine/external/embeddings/spec.ts';
import { mlcBuildOf } from '../src/engine/external/webllm/builds.ts';
import { MLC_FILES, MLC_INDEX_FILE, mlcShardsOf } from '../src/engine/external/webllm/store.ts';
import { badInput, Fault } from '../src/engine/fault.ts';
import { retrying, type RetryOptions } from '../src/engine/files/download.ts';
import { damaged } from '../src/engine/files/folder.ts';
import { describeOnHub, type HubAddress } from '../src/engine/files/hub.ts';
import { baseUnknown, planInstall, pullJson } from '../src/engine/files/plan.ts';
import { hubRepository, RevisionMoved, type Repository } from '../src/engine/files/repository.ts';
import type { InstallRoute, WeightsRequest } from '../src/engine/files/route.ts';
import { cacheRoot, hubUrl } from '../src/engine/hosts/node/environment.ts';
import { CachedRevision, pulledRevisions } from '../src/engine/hosts/node/hub-cache.ts';
import { PRECISION_CHOICES, type Precision } from '../src/engine/model.ts';
import { isMlcBuild, splitTag, type ModelName, type ProgressListener } from '../src/engine/spec.ts';
import { aligned } from '../src/lab/runs/labels.ts';
import { LibraryCache } from './server/mirror-cache.ts';
import { parseNameWithBase, shortName } from './server/mirror.ts';
import { clearStatus, printBlocks, printJson, printLine, showLoading } from './terminal.ts';

interface PullFlags {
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

export interface PullOptions {
  hubUrl: string;
  cacheRoot: string;
  libraryPrefix?: string;
  token?: string;
  /** An adapter's base, in place of the one that it names. */
  base?: ModelName;
  /** Pulls this precision alone, in place of those that browsers choose. */
  precision?: Precision;
  /** Called for each model once its size is known. */
  onModel?: (name: ModelName, bytes: number) => ProgressListener;
}

/** The files of one repository that a pull wants, and those that it found to be absent. */
interface PullPlan {
  cached: CachedRevision;
  tag?: string;
  address: HubAddress;
  retryOptions: RetryOptions;
  repository: Repository;
  wanted: Set<string>;
  absent: Set<string>;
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

async function pull(texts: string[], { precision, json }: PullFlags): Promise<void> {
  const byFolder = new Map<string, CachedRevision>();
  const pullOne = async (name: ModelName, base?: ModelName): Promise<void> => {
    const revisions = await pullModel(name, {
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
    for (const cached of revisions) byFolder.set(cached.folder.location, cached);
  };
  // Every name is read before the first download.
  const names = texts.map(parseNameWithBase);
  for (const [name, base] of names) await pullOne(name, base);
  if (names.length > 0 && !names.some(([name]) => isEmbedder(name))) {
    await pullOne(EMBEDDER).catch(continueWithoutEmbedder);
  }
  clearStatus();
  const revisions =
    texts.length > 0
      ? [...byFolder.values()]
      : (await pulledRevisions(cacheRoot())).map(({ cached }) => cached);
  const pulled = await Promise.all(revisions.map(describe));
  const models = pulled.filter((model) => !isEmbedder(model));
  const embedder = pulled.find(isEmbedder) ?? null;
  if (json) printJson({ models, embedder });
  else if (pulled.length > 0) printTable(embedder ? [...models, embedder] : models);
  else printLine('No model has been pulled. Run "second-thought pull MODEL".');
}

function continueWithoutEmbedder(error: unknown): void {
  if (!(error instanceof Fault)) throw error;
  printLine(
    `The search model was not pulled, so a room can chat but not search Memory or sources by meaning. Run "second-thought pull ${EMBEDDER.id}" to see why.`,
  );
}

async function describe(cached: CachedRevision): Promise<PulledModel> {
  const { commit, files: sizes, absent } = (await cached.pulled())!;
  const files = Object.entries(sizes).map(([file, bytes]) => ({ file, bytes }));
  const opened = await Promise.all(files.map(({ file }) => cached.folder.open(file)));
  return {
    ...cached.name,
    commit,
    bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
    complete: files.every(({ bytes }, at) => opened[at]?.size === bytes),
    folder: cached.folder.location,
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

/** Downloads every file of a model that a browser may ask for. An adapter's base comes first. */
export async function pullModel(name: ModelName, options: PullOptions): Promise<CachedRevision[]> {
  const own = await newPlan(name, options);
  const addFiles = isEmbedder(name) ? planEmbedder : isMlcBuild(name.id) ? planMlcBuild : planModel;
  const base = await addFiles(own, options);
  const plans = base ? [base, own] : [own];
  for (const plan of plans) await download(plan, options);
  return plans.map(({ cached }) => cached);
}

async function newPlan(
  name: ModelName,
  { hubUrl, cacheRoot, token }: PullOptions,
): Promise<PullPlan> {
  const [id, tag] = splitTag(name.id);
  const cached = new CachedRevision(cacheRoot, { ...name, id });
  if (await cached.crossesLink('config.json')) {
    throw badInput(
      `${cached.folder.location} lies behind a symbolic link, which the mirror never follows. Remove the link, and move the whole cache with SECOND_THOUGHT_CACHE.`,
    );
  }
  const address = { hubUrl, ...cached.name, token };
  const retryOptions = { onProgress: showLoading(id) };
  const repository = hubRepository(address, cached.folder, retryOptions);
  const [wanted, absent] = [new Set<string>(), new Set<string>()];
  // The planner is the browser's own, so what it asks here is what a browser will ask.
  const [size, pull] = [repository.size.bind(repository), repository.pull.bind(repository)];
  repository.size = async (file) => {
    const bytes = await size(file);
    if (bytes === null) absent.add(file);
    return bytes;
  };
  repository.pull = async (file, onBytes) => {
    const exists = await pull(file, onBytes);
    (exists ? wanted : absent).add(file);
    return exists;
  };
  return { cached, tag, address, retryOptions, repository, wanted, absent };
}

async function planEmbedder({ repository, wanted }: PullPlan): Promise<null> {
  // The hub's first answer tells the repository its commit.
  await repository.size(EMBEDDER_FILES[0]);
  for (const file of EMBEDDER_FILES) wanted.add(file);
  return null;
}

async function planMlcBuild(plan: PullPlan, options: PullOptions): Promise<null> {
  const { cached, repository, wanted } = plan;
  const { libraryFile } = mlcBuildOf(cached.name.id);
  if (cached.name.revision !== 'main') {
    throw badInput(`The app loads ${cached.name.id} at main only. Leave out the revision.`);
  }
  const shards = mlcShardsOf(await pullJson(repository, MLC_INDEX_FILE));
  if (!shards) throw damaged(MLC_INDEX_FILE, 'it lists no shards');
  // The library comes first, since it is on another host and the weights are useless without it.
  await new LibraryCache(options.cacheRoot, options.libraryPrefix).pull(libraryFile);
  for (const file of [...MLC_FILES, ...shards.map(({ file }) => file)]) wanted.add(file);
  return null;
}

/** Returns the plan for an adapter's base. */
async function planModel(
  own: PullPlan,
  options: PullOptions,
  isBase = false,
): Promise<PullPlan | null> {
  const { repository, tag, wanted } = own;
  const faults: Fault[] = [];
  const routes: InstallRoute[] = [];
  const planFor = async (
    request: Pick<WeightsRequest, 'device' | 'shaderF16' | 'noExport'>,
  ): Promise<void> => {
    try {
      const whole = { ...request, tag, precision: options.precision ?? null };
      const { route, files } = await planInstall(repository, whole, !isBase);
      for (const { file } of files) wanted.add(file);
      routes.push(route);
    } catch (error) {
      if (!(error instanceof Fault) || error.code !== 'unsupported-model') throw error;
      faults.push(error);
    }
  };
  await planFor({ device: 'webgpu', shaderF16: true, noExport: isBase });
  // Only among exports do browsers choose differently.
  if (routes.every(({ kind }) => kind === 'export')) {
    await planFor({ device: 'webgpu', shaderF16: false, noExport: isBase });
    // A CPU would choose a float32 export, which is huge. Told that there is none, it takes a GPU's.
    await planFor({ device: 'wasm', shaderF16: false, noExport: isBase || routes.length > 0 });
  }
  const [route] = routes;
  if (!route) throw faults[0];
  if (route.kind !== 'adapter') return null;
  const name = options.base ?? route.base.onHub;
  const advice = `Give it after a plus sign: ${repository.name}+BASE.`;
  if (!name) throw baseUnknown(repository.name, route.base, advice);
  const base = await newPlan(name, options);
  await planModel(base, options, true);
  return base;
}

async function download(plan: PullPlan, options: PullOptions): Promise<void> {
  const { cached, address, repository, wanted, absent } = plan;
  const { commit } = repository;
  const before = await cached.pulled();
  const kept = before?.commit === commit ? before : null;
  const sizes = await sizesOf(plan);
  const total = [...sizes.values()].reduce((sum, size) => sum + size);
  const onProgress = options.onModel?.(cached.name, total);
  // Files of two commits must never be served as one model.
  if (!kept) await cached.setPulled(null);

  const files = { ...kept?.files };
  let done = 0;
  for (const [file, size] of sizes) {
    await repository.pull(file, (bytes) =>
      onProgress?.({ phase: 'downloading', done: done + bytes, total }),
    );
    if (file.endsWith('.json')) await pullJson(repository, file);
    const facts = await retrying(() => describeOnHub(address, file), plan.retryOptions);
    if (!facts || (facts.commit && facts.commit !== commit))
      throw new RevisionMoved(repository.name);
    await cached.record(file, facts);
    files[file] = (await cached.folder.open(file))!.size;
    done += size;
  }
  const allAbsent = [...new Set([...(kept?.absent ?? []), ...absent])];
  for (const file of absent) delete files[file];
  await cached.setPulled({ commit, files, absent: allAbsent.filter((file) => !wanted.has(file)) });
}

/** Throws if the repository lacks a file, or the disk lacks the room. */
async function sizesOf({ cached, repository, wanted }: PullPlan): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  let needed = 0;
  for (const file of wanted) {
    const size = await repository.size(file);
    if (size === null) {
      const message = `${repository.name} lacks ${file}. Choose another model.`;
      throw new Fault('unsupported-model', message);
    }
    sizes.set(file, size);
    needed += Math.max(0, size - (await repository.heldBytes(file)));
  }
  const free = await cached.folder.freeBytes();
  if (needed <= free) return sizes;
  throw new Fault(
    'storage-full',
    `${repository.name} needs ${megabytes(needed)} more, and ${megabytes(free)} are free. Make room, or move the cache with SECOND_THOUGHT_CACHE.`,
  );
}

function megabytes(bytes: number): string {
  return `${Math.max(1, Math.round(bytes / 1e6))} MB`;
}
