import { EMBEDDER_FILES, isEmbedder } from '../../src/engine/external/embeddings/spec.ts';
import { describeOnHub, type HubAddress } from '../../src/engine/files/hub.ts';
import { mlcBuildOf } from '../../src/engine/external/webllm/builds.ts';
import { MLC_FILES, MLC_INDEX_FILE, mlcShardsOf } from '../../src/engine/external/webllm/store.ts';
import {
  isMlcBuild,
  splitTag,
  type ProgressListener,
  type ModelName,
} from '../../src/engine/spec.ts';
import { badInput, Fault } from '../../src/engine/fault.ts';
import type { Precision } from '../../src/engine/model.ts';
import { damaged } from '../../src/engine/files/folder.ts';
import { baseUnknown, planInstall, pullJson } from '../../src/engine/files/plan.ts';
import {
  hubRepository,
  RevisionMoved,
  type Repository,
} from '../../src/engine/files/repository.ts';
import { retrying, type RetryOptions } from '../../src/engine/files/download.ts';
import type { InstallRoute, WeightsRequest } from '../../src/engine/files/route.ts';
import { showLoading } from '../terminal.ts';
import { Libraries } from './libraries.ts';
import { CachedRevision } from '../../src/engine/hosts/node/hub-cache.ts';

export interface FillOptions {
  hubUrl: string;
  cacheRoot: string;
  libraryPrefix?: string;
  token?: string;
  /** For an adapter, in place of the base that it names. */
  base?: ModelName;
  /** This one alone, in place of those that browsers choose. */
  precision?: Precision;
  /** Hears of each model once its size is known: an adapter's base first, then the adapter. */
  onModel?: (name: ModelName, bytes: number) => ProgressListener;
}

/** One repository while it is pulled. */
interface Order {
  shelf: CachedRevision;
  tag?: string;
  address: HubAddress;
  patience: RetryOptions;
  repository: Repository;
  wanted: Set<string>;
  absent: Set<string>;
}

/** Brings into the cache all that a browser may ask for a model. Returns the shelves filled. */
export async function fillMirror(name: ModelName, options: FillOptions): Promise<CachedRevision[]> {
  const own = await orderOf(name, options);
  const plan = isEmbedder(name) ? planEmbedder : isMlcBuild(name.id) ? planBuild : planModel;
  const base = await plan(own, options);
  const orders = base ? [base, own] : [own];
  for (const order of orders) await carryOut(order, options);
  return orders.map(({ shelf }) => shelf);
}

async function orderOf(name: ModelName, { hubUrl, cacheRoot, token }: FillOptions): Promise<Order> {
  const [id, tag] = splitTag(name.id);
  const shelf = new CachedRevision(cacheRoot, { ...name, id });
  if (await shelf.crossesLink('config.json')) {
    throw badInput(
      `${shelf.folder.location} lies behind a symbolic link, which the mirror never follows. Remove the link, and move the whole cache with SECOND_THOUGHT_CACHE.`,
    );
  }
  const address = { hubUrl, ...shelf.name, token };
  const patience = { onProgress: showLoading(id) };
  const repository = hubRepository(address, shelf.folder, patience);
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
  return { shelf, tag, address, patience, repository, wanted, absent };
}

async function planEmbedder({ repository, wanted }: Order): Promise<null> {
  // The first answer names the commit.
  await repository.size(EMBEDDER_FILES[0]);
  for (const file of EMBEDDER_FILES) wanted.add(file);
  return null;
}

async function planBuild(order: Order, options: FillOptions): Promise<null> {
  const { shelf, repository, wanted } = order;
  const { libraryFile } = mlcBuildOf(shelf.name.id);
  if (shelf.name.revision !== 'main') {
    throw badInput(`The app loads ${shelf.name.id} at main only. Leave out the revision.`);
  }
  const shards = mlcShardsOf(await pullJson(repository, MLC_INDEX_FILE));
  if (!shards) throw damaged(MLC_INDEX_FILE, 'it lists no shards');
  // Before the weights, since it comes from another host and they are of no use without it.
  await new Libraries(options.cacheRoot, options.libraryPrefix).pull(libraryFile);
  for (const file of [...MLC_FILES, ...shards.map(({ file }) => file)]) wanted.add(file);
  return null;
}

/** Returns the order for an adapter's base. */
async function planModel(own: Order, options: FillOptions, isBase = false): Promise<Order | null> {
  const { repository, tag, wanted } = own;
  const refusals: Fault[] = [];
  const routes: InstallRoute[] = [];
  const plan = async (
    wish: Pick<WeightsRequest, 'device' | 'shaderF16' | 'noExport'>,
  ): Promise<void> => {
    try {
      const whole = { ...wish, tag, precision: options.precision ?? null };
      const { route, files } = await planInstall(repository, whole, !isBase);
      for (const { file } of files) wanted.add(file);
      routes.push(route);
    } catch (error) {
      if (!(error instanceof Fault) || error.code !== 'unsupported-model') throw error;
      refusals.push(error);
    }
  };
  await plan({ device: 'webgpu', shaderF16: true, noExport: isBase });
  // Only among exports do browsers choose differently.
  if (routes.every(({ kind }) => kind === 'export')) {
    await plan({ device: 'webgpu', shaderF16: false, noExport: isBase });
    // A CPU would choose a float32 export, which is huge. Told that there is none, it takes a GPU's.
    await plan({ device: 'wasm', shaderF16: false, noExport: isBase || routes.length > 0 });
  }
  const [route] = routes;
  if (!route) throw refusals[0];
  if (route.kind !== 'adapter') return null;
  const name = options.base ?? route.base.onHub;
  const advice = `Give it after a plus sign: ${repository.name}+BASE.`;
  if (!name) throw baseUnknown(repository.name, route.base, advice);
  const base = await orderOf(name, options);
  await planModel(base, options, true);
  return base;
}

async function carryOut(order: Order, options: FillOptions): Promise<void> {
  const { shelf, address, repository, wanted, absent } = order;
  const { commit } = repository;
  const before = await shelf.pulled();
  const kept = before?.commit === commit ? before : null;
  const sizes = await sizesOf(order);
  const total = [...sizes.values()].reduce((sum, size) => sum + size);
  const onProgress = options.onModel?.(shelf.name, total);
  // Files of two commits must never be served as one model.
  if (!kept) await shelf.setPulled(null);

  const files = { ...kept?.files };
  let done = 0;
  for (const [file, size] of sizes) {
    await repository.pull(file, (bytes) =>
      onProgress?.({ phase: 'downloading', done: done + bytes, total }),
    );
    if (file.endsWith('.json')) await pullJson(repository, file);
    const facts = await retrying(() => describeOnHub(address, file), order.patience);
    if (!facts || (facts.commit && facts.commit !== commit))
      throw new RevisionMoved(repository.name);
    await shelf.record(file, facts);
    files[file] = (await shelf.folder.open(file))!.size;
    done += size;
  }
  const lacked = [...new Set([...(kept?.absent ?? []), ...absent])];
  for (const file of absent) delete files[file];
  await shelf.setPulled({ commit, files, absent: lacked.filter((file) => !wanted.has(file)) });
}

/** Refuses a model that lacks a file, or does not fit. */
async function sizesOf({ shelf, repository, wanted }: Order): Promise<Map<string, number>> {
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
  const free = await shelf.folder.freeBytes();
  if (needed <= free) return sizes;
  throw new Fault(
    'storage-full',
    `${repository.name} needs ${megabytes(needed)} more, and ${megabytes(free)} are free. Make room, or move the cache with SECOND_THOUGHT_CACHE.`,
  );
}

export function megabytes(bytes: number): string {
  return `${Math.max(1, Math.round(bytes / 1e6))} MB`;
}
