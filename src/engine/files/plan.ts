import type { ModelName } from '../spec.ts';
import { HubRefusal } from './hub.ts';
import { Fault } from '../fault.ts';
import {
  ADAPTER_CONFIG,
  ADAPTER_WEIGHTS,
  readAdapterConfig,
  type AdapterConfig,
  type NamedBase,
} from '../weights/adapter-config.ts';
import { readJson } from './folder.ts';
import type { Repository } from './repository.ts';
import { chooseRoute, type Route, type Wish } from './route.ts';
import { REQUIRED_FILES, SUPPORT_FILES, TOKENIZER_FILES } from './support-files.ts';

export interface Base {
  name: ModelName;
  repository: Repository;
}

export type BaseFinder = (named: NamedBase) => Promise<Base>;

export interface PlannedFile {
  repository: Repository;
  file: string;
  size: number;
}

/** All that is decided before any weights are downloaded, so that a refusal is quick. */
export interface Plan {
  /** Holds the route's weights. */
  source: Repository;
  config: Record<string, unknown>;
  route: Route;
  adapter: { repository: Repository; config: AdapterConfig; base: ModelName } | null;
  /** Small ones first. */
  files: PlannedFile[];
}

export async function planInstall(
  repository: Repository,
  wish: Wish,
  findBase?: BaseFinder,
): Promise<Plan> {
  try {
    return await planModel(repository, wish);
  } catch (error) {
    if (!findBase || !isUnusable(error) || error instanceof HubRefusal) throw error;
    // Some adapters come with a config.json, so only the lack of usable weights tells.
    if ((await repository.size(ADAPTER_CONFIG)) === null) throw error;
    return planAdapter(repository, wish, findBase);
  }
}

/** An adapter's own part of a plan. */
export async function planAdapterFiles(
  repository: Repository,
): Promise<{ config: AdapterConfig; files: PlannedFile[] }> {
  const config = readAdapterConfig((await pullJson(repository, ADAPTER_CONFIG))!);
  const required = [ADAPTER_CONFIG, ADAPTER_WEIGHTS];
  return {
    config,
    files: await planFiles(repository, [...TOKENIZER_FILES, ...required], required),
  };
}

export function baseUnknown(adapter: string, { text }: NamedBase, advice: string): Fault {
  const cause = text
    ? `names its base as ${text.slice(0, 200)}, which is neither a hub id nor a model here`
    : 'does not name its base';
  return new Fault('unknown-model', `The adapter ${adapter} ${cause}. ${advice}`);
}

/** Null for a file that the repository lacks. */
export async function pullJson(
  repository: Repository,
  file: string,
): Promise<Record<string, unknown> | null> {
  if (!(await repository.pull(file))) return null;
  return discardingIfDamaged(repository, [file], () => readJson(repository.folder, file));
}

/** Where the hub gives no hash, a damaged download would be kept, and every retry fail on it. */
export async function discardingIfDamaged<T>(
  repository: Repository,
  files: string[],
  read: () => Promise<T>,
): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Fault && error.code === 'download-broken') {
      for (const file of files) await repository.discard(file);
    }
    throw error;
  }
}

async function planModel(source: Repository, wish: Wish): Promise<Plan> {
  const config = await pullJson(source, 'config.json');
  if (!config) {
    throw new Fault(
      'unknown-model',
      `No model was found at ${source.name}: it has no config.json. Check the name, or choose another model.`,
    );
  }
  const route = await chooseRoute(source, config, wish);
  const required = [...REQUIRED_FILES, ...route.files];
  const files = await planFiles(source, [...SUPPORT_FILES, ...route.files], required);
  return { source, config, route, adapter: null, files };
}

async function planAdapter(
  repository: Repository,
  wish: Wish,
  findBase: BaseFinder,
): Promise<Plan> {
  const { config, files } = await planAdapterFiles(repository);
  const base = await findBase(config.base);
  const plan = await planModel(base.repository, { ...wish, checkpointOnly: true }).catch(
    (cause: unknown) => {
      if (!isUnusable(cause)) throw cause;
      const context = `The adapter ${repository.name} goes on ${base.repository.name}.`;
      throw new Fault(cause.code, `${context} ${cause.message}`, { cause });
    },
  );
  const adapter = { repository, config, base: base.name };
  return { ...plan, adapter, files: [...files, ...plan.files] };
}

async function planFiles(
  repository: Repository,
  names: string[],
  required: string[],
): Promise<PlannedFile[]> {
  const files: PlannedFile[] = [];
  for (const file of names) {
    const size = await repository.size(file);
    if (size !== null) files.push({ repository, file, size });
    else if (required.includes(file)) throw lacks(repository, file);
    // An earlier commit may have had it.
    else await repository.discard(file);
  }
  return files;
}

function isUnusable(error: unknown): error is Fault {
  return error instanceof Fault && /^(?:unknown|unsupported)-model$/.test(error.code);
}

function lacks(repository: Repository, file: string): Fault {
  return new Fault(
    'unsupported-model',
    `${repository.name} lacks ${file}, which is needed to run it. Choose another model.`,
  );
}
