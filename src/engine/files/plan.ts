import { Fault } from '../fault.ts';
import {
  ADAPTER_CONFIG,
  ADAPTER_WEIGHTS,
  readAdapterConfig,
  type NamedBase,
} from '../weights/adapter-config.ts';
import { readJson } from './folder.ts';
import { HubRefusal } from './hub.ts';
import { REQUIRED_FILES, SUPPORT_FILES, TOKENIZER_FILES } from './manifest.ts';
import type { Repository } from './repository.ts';
import {
  chooseRoute,
  ggufRoute,
  refuseOversized,
  type InstallRoute,
  type WeightsRequest,
} from './route.ts';

export interface PlannedFile {
  file: string;
  size: number;
}

/** All that is decided before any weights are downloaded, so that a refusal is quick. */
export interface Plan {
  route: InstallRoute;
  /** Small files come first. */
  files: PlannedFile[];
}

export async function planInstall(
  repository: Repository,
  request: WeightsRequest,
  mayBeAdapter = true,
): Promise<Plan> {
  if (request.tag) return (await planGguf(repository, request))!;
  try {
    return await planModel(repository, request);
  } catch (error) {
    if (!isUnusable(error) || error instanceof HubRefusal) throw error;
    // Some adapters and GGUF files come with a config.json, so only the lack of usable weights tells.
    if (mayBeAdapter && (await repository.size(ADAPTER_CONFIG)) !== null) {
      return planAdapter(repository);
    }
    return (await planGguf(repository, request)) ?? Promise.reject(error);
  }
}

export function baseUnknown(adapter: string, { text }: NamedBase, advice: string): Fault {
  const cause = text
    ? `names its base as ${text.slice(0, 200)}, which is neither a hub id nor a model here`
    : 'does not name its base';
  return new Fault('unknown-model', `The adapter ${adapter} ${cause}. ${advice}`);
}

/** Returns null for a file that the repository lacks. */
export async function pullJson(
  repository: Repository,
  file: string,
): Promise<Record<string, unknown> | null> {
  if (!(await repository.pull(file))) return null;
  return discardingIfDamaged(repository, [file], () => readJson(repository.folder, file));
}

/**
 * Deletes `files` if they turn out damaged. Without a hash from the hub they would stay, and fail
 * every retry.
 */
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

async function planModel(source: Repository, request: WeightsRequest): Promise<Plan> {
  const config = await pullJson(source, 'config.json');
  if (!config) {
    throw new Fault(
      'unknown-model',
      `No model was found at ${source.name}: it has neither a config.json nor a GGUF file. Check the name, or choose another model.`,
    );
  }
  const route = await chooseRoute(source, config, request);
  const required = [...REQUIRED_FILES, ...route.files];
  const files = await planFiles(source, [...SUPPORT_FILES, ...route.files], required);
  return { route, files };
}

async function planGguf(repository: Repository, request: WeightsRequest): Promise<Plan | null> {
  const route = await ggufRoute(repository, request);
  if (!route) return null;
  const files = await planFiles(repository, route.files, route.files);
  refuseOversized(
    repository,
    request,
    files.reduce((sum, { size }) => sum + size, 0),
  );
  return { route, files };
}

async function planAdapter(repository: Repository): Promise<Plan> {
  const { base } = readAdapterConfig((await pullJson(repository, ADAPTER_CONFIG))!);
  const own = [ADAPTER_CONFIG, ADAPTER_WEIGHTS];
  return {
    // Its precision and size are those of its base.
    route: { kind: 'adapter', precision: 'f32', parameters: 0, files: own, base },
    files: await planFiles(repository, [...TOKENIZER_FILES, ...own], own),
  };
}

async function planFiles(
  repository: Repository,
  names: string[],
  required: string[],
): Promise<PlannedFile[]> {
  const files: PlannedFile[] = [];
  for (const file of names) {
    const size = await repository.size(file);
    if (size !== null) files.push({ file, size });
    else if (required.includes(file)) throw lacks(repository, file);
    // An earlier commit may have had it.
    else await repository.discard(file);
  }
  return files;
}

export function isUnusable(error: unknown): error is Fault {
  return error instanceof Fault && /^(?:unknown|unsupported)-model$/.test(error.code);
}

function lacks(repository: Repository, file: string): Fault {
  return new Fault(
    'unsupported-model',
    `${repository.name} lacks ${file}, which is needed to run it. Choose another model.`,
  );
}
