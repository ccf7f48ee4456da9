import { displayName, findListed, listingOfId } from '../../engine/hosts/browser/catalogue.ts';
import {
  WEBLLM_NEEDS,
  webLlmBufferBytes,
  type Adapter,
  type DeviceProfile,
} from '../../engine/hosts/browser/device.ts';
import { folderNameOf } from '../../engine/hosts/browser/installed.ts';
import type { StoredModel } from '../../engine/hosts/browser/library-types.ts';
import { memoryFor, memoryForExport, type Variant } from '../../engine/hosts/browser/variants.ts';
import {
  isFolderId,
  isMlcBuild,
  specKey,
  splitTag,
  type ModelName,
  type ModelSpec,
} from '../../engine/spec.ts';
import { formatBytes } from '../bytes.ts';

/** A model on a processor. Its id tells the engine. */
export type Route = Pick<ModelSpec, 'id' | 'revision' | 'device'> & Partial<ModelSpec>;

/** All that decides which models to offer. */
export interface Situation {
  profile: DeviceProfile;
  /** Null where the browser does not say. */
  freeBytes: number | null;
  stored: StoredModel[];
  /** The only models that a classroom's server hands out; null anywhere else. */
  room: ModelName[] | null;
  /** Routes that have computed nonsense on this device. */
  nonsense: Route[];
  /** Models that have loaded before. */
  used: ModelSpec[];
}

export function engineOf({ id }: Pick<ModelSpec, 'id'>): string {
  if (isMlcBuild(id)) return 'WebLLM';
  return listingOfId(id)?.variant.source === 'export' ? 'ONNX Runtime' : 'Second Thought’s engine';
}

export function processorOf({ device }: Pick<ModelSpec, 'device'>): 'GPU' | 'CPU' {
  return device === 'webgpu' ? 'GPU' : 'CPU';
}

function isSameName(a: ModelName, b: ModelName): boolean {
  return a.id === b.id && a.revision === b.revision;
}

/** A classroom's server lists repositories, whichever of their GGUF files it has. */
export function isInClassroom({ id, revision }: ModelName, { room }: Situation): boolean {
  const isSame = (name: ModelName): boolean =>
    splitTag(name.id)[0] === splitTag(id)[0] && name.revision === revision;
  return room?.some(isSame) ?? false;
}

/** Whether the two load from one entry of the library. */
export function sharesFiles(a: ModelSpec, b: ModelSpec): boolean {
  if (!isSameName(a, b)) return false;
  return isFolderId(a.id) || isMlcBuild(a.id) || folderNameOf(a) === folderNameOf(b);
}

export function storedCopy(spec: ModelSpec, { stored }: Situation): StoredModel | null {
  return stored.find((model) => sharesFiles(model.spec, spec)) ?? null;
}

export function gaveBadLogits(route: Route, nonsense: Route[]): boolean {
  return nonsense.some((failed) => failed.device === route.device && implicates(failed, route));
}

/**
 * A catalogue model is sound, so on a GPU its fault lies in the engine's kernels. Any other fault may
 * lie in the model. Sums that overflow in 16 bits say nothing of those in 32.
 */
function implicates(failed: Route, route: Route): boolean {
  const isHalf = ({ precision }: Route): boolean => precision?.endsWith('f16') ?? false;
  if (isHalf(failed) && route.precision && !isHalf(route)) return false;
  const blamesEngine = failed.device === 'webgpu' && listingOfId(failed.id) !== undefined;
  return blamesEngine ? engineOf(failed) === engineOf(route) : isSameName(failed, route);
}

/** Moves a model to the CPU where there is no GPU to use, if its files serve there too. */
export function onAllowedDevice(spec: ModelSpec, { gpu }: DeviceProfile): ModelSpec {
  const onCpu = { ...spec, device: 'wasm' } as const;
  const servesCpu = findListed(spec)
    ? findListed(onCpu) !== null
    : !isMlcBuild(spec.id) && sharesFiles(spec, onCpu);
  return !gpu && servesCpu ? onCpu : spec;
}

// iPhones are reported to kill a tab near this, and do not say how much memory they have.
const PHONE_BYTES = 1.5e9;
const ASSUMED_GB = 8;
// The system and other tabs need the rest.
const USABLE_SHARE = { mobile: 0.35, desktop: 0.6 };

/** An estimate of what all models together may take. No browser tells a GPU's own memory. */
export function memoryBudget({ memoryGb, mobile }: DeviceProfile): number {
  if (mobile && memoryGb === null) return PHONE_BYTES;
  return (memoryGb ?? ASSUMED_GB) * 2 ** 30 * USABLE_SHARE[mobile ? 'mobile' : 'desktop'];
}

/** Null for a model whose size will be known only once it has been fetched. */
export function memoryOf(spec: ModelSpec, situation: Situation): number | null {
  const listed = findListed(spec);
  if (listed) return listed.variant.memoryBytes;
  const copy = storedCopy(spec, situation);
  if (copy?.state !== 'ready' || copy.route === 'adapter') return null;
  if (copy.route === 'export') return memoryForExport(copy.bytes);
  // An added checkpoint's size counts its copy as well as what was quantised from it.
  return isFolderId(spec.id) && copy.route !== 'gguf' ? null : memoryFor(copy.bytes);
}

/** Of those whose size is known. A model that has both roles is loaded once. */
export function memoryOfAll(specs: ModelSpec[], situation: Situation): number {
  return sumOver(specs, (spec) => memoryOf(spec, situation) ?? 0);
}

/** The further storage that installing them takes. */
export function storageOfAll(specs: ModelSpec[], situation: Situation): number {
  return sumOver(specs, (spec) => {
    const copy = storedCopy(spec, situation);
    if (copy?.state === 'ready') return 0;
    return Math.max(0, (findListed(spec)?.variant.storedBytes ?? 0) - (copy?.bytes ?? 0));
  });
}

function sumOver(specs: ModelSpec[], bytesOf: (spec: ModelSpec) => number): number {
  const distinct = new Map(specs.map((spec) => [specKey(spec), spec]));
  return [...distinct.values()].reduce((sum, spec) => sum + bytesOf(spec), 0);
}

// Writing a token reads every weight once. Two threads of a fast server read 41 GB a second, and
// those of a slow one half that. Further threads add less and less, as they share one memory.
const BYTES_PER_SECOND = 12e9;
const THREAD_EXPONENT = 0.7;
const MAX_BYTES_PER_SECOND = 35e9;
const PHONE_SHARE = 1 / 3;
const SECONDS_PER_PASS = 0.005;

// About as fast as a person reads.
const MIN_TOKENS_PER_SECOND = 7;
const MAX_PHONE_GPU_BYTES = 1.5e9;

/** A modest estimate for the CPU. Null on a GPU, of whose speed a browser tells nothing. */
export function tokensPerSecond(
  { spec, storedBytes }: Variant,
  { threads, mobile }: DeviceProfile,
): number | null {
  if (spec.device === 'webgpu') return null;
  const rate = Math.min(MAX_BYTES_PER_SECOND, BYTES_PER_SECOND * threads ** THREAD_EXPONENT);
  return 1 / (SECONDS_PER_PASS + storedBytes / (mobile ? rate * PHONE_SHARE : rate));
}

/** Whether it should be quick enough to chat with. */
export function isFastEnough(variant: Variant, profile: DeviceProfile): boolean {
  const speed = tokensPerSecond(variant, profile);
  if (speed !== null) return speed >= MIN_TOKENS_PER_SECOND;
  return !profile.mobile || variant.storedBytes <= MAX_PHONE_GPU_BYTES;
}

/** Why a model should not be loaded here. */
export interface Obstacle {
  kind: keyof typeof CHECKS;
  reason: string;
  /** One that is not firm is an estimate, which a person may overrule. */
  firm: boolean;
  /** From 1 up. */
  severity: number;
}

interface Case {
  spec: ModelSpec;
  variant: Variant | undefined;
  /** The GPU, if this spec is to run on one. */
  gpu: Adapter | null;
  /** The model in the other role, if that is another. */
  partner: ModelSpec | null;
  situation: Situation;
}

type Check = (asked: Case) => string | false | null | undefined;

const FIRM = {
  gpu: ({ spec, gpu, situation }) =>
    spec.device === 'webgpu' && !gpu && `It needs a GPU, and ${whyNoGpu(situation.profile)}.`,

  limits: ({ spec, gpu }) => gpu && isMlcBuild(spec.id) && webLlmShortfall(gpu),

  f16: ({ spec, gpu }) =>
    gpu &&
    !gpu.f16 &&
    spec.precision?.endsWith('f16') &&
    'It computes in 16 bits, and this GPU lacks shader-f16.',

  // For any other model the server's own answer is exact: it knows of commits and bases.
  room: ({ spec, variant, situation }) =>
    variant &&
    situation.room &&
    !isInClassroom(spec, situation) &&
    storedCopy(spec, situation)?.state !== 'ready' &&
    'This classroom’s server does not have it.',
} satisfies Record<string, Check>;

const ESTIMATES = {
  nonsense: ({ spec, variant, gpu, situation }) =>
    gaveBadLogits(spec, situation.nonsense) &&
    (gpu && variant
      ? `${engineOf(spec)} has computed nonsense on this GPU before.`
      : 'It has computed nonsense on this device before.'),

  buffer: ({ spec, variant, gpu }) => {
    if (!gpu || !variant) return null;
    const [limit, holder] = isMlcBuild(spec.id)
      ? [webLlmBufferBytes(gpu), 'WebLLM’s buffers on this GPU']
      : [gpu.maxBufferBytes, 'this GPU’s buffers'];
    return (
      variant.tableBytes > limit &&
      `Its largest table takes ${formatBytes(variant.tableBytes)}, and ${holder} hold ${formatBytes(limit)}.`
    );
  },

  memory: ({ spec, partner, situation }) => {
    const budget = memoryBudget(situation.profile);
    // A model of unknown size is not blamed for its partner's.
    if (memoryOf(spec, situation) === null) return null;
    const excess = exceeding(budget, spec, partner, (specs) => memoryOfAll(specs, situation));
    return excess && `${excess} of memory, and this device can spare about ${formatBytes(budget)}.`;
  },

  storage: ({ spec, partner, situation }) => {
    const { freeBytes } = situation;
    if (freeBytes === null || storageOfAll([spec], situation) === 0) return null;
    const excess = exceeding(freeBytes, spec, partner, (specs) => storageOfAll(specs, situation));
    return excess && `${excess} of storage, and ${formatBytes(freeBytes)} are free.`;
  },
} satisfies Record<string, Check>;

// The worst first.
const CHECKS = { ...FIRM, ...ESTIMATES };

/** The worst, with the model in the other role counted in; null where nothing stands in the way. */
export function obstacleTo(
  spec: ModelSpec,
  situation: Situation,
  partner: ModelSpec | null = null,
): Obstacle | null {
  const asked: Case = {
    spec,
    variant: findListed(spec)?.variant,
    gpu: spec.device === 'webgpu' ? situation.profile.gpu : null,
    partner: partner && specKey(partner) !== specKey(spec) ? partner : null,
    situation,
  };
  const kinds = Object.keys(CHECKS) as Obstacle['kind'][];
  for (const [index, kind] of kinds.entries()) {
    const reason = CHECKS[kind](asked);
    if (reason) return { kind, reason, firm: kind in FIRM, severity: kinds.length - index };
  }
  return null;
}

/** Null for a GPU that WebLLM accepts. */
export function webLlmShortfall({ storageBuffers, workgroupBytes }: Adapter): string | null {
  if (storageBuffers < WEBLLM_NEEDS.storageBuffers) {
    return `WebLLM needs ${WEBLLM_NEEDS.storageBuffers} storage buffers, and this GPU has ${storageBuffers}.`;
  }
  return workgroupBytes < WEBLLM_NEEDS.workgroupBytes
    ? `WebLLM needs ${WEBLLM_NEEDS.workgroupBytes / 1024} KiB of workgroup storage, and this GPU has ${workgroupBytes / 1024}.`
    : null;
}

function whyNoGpu({ adapter }: DeviceProfile): string {
  if (!adapter) return 'this browser offers none';
  return adapter.isSoftware ? 'this browser only imitates one' : 'you have chosen the CPU';
}

/** Begins a sentence on what the model needs, or else the pair, if that is past the limit. */
function exceeding(
  limit: number,
  spec: ModelSpec,
  partner: ModelSpec | null,
  bytesOf: (specs: ModelSpec[]) => number,
): string | null {
  if (bytesOf([spec]) > limit) return `It needs about ${formatBytes(bytesOf([spec]))}`;
  if (!partner || bytesOf([spec, partner]) <= limit) return null;
  const together = formatBytes(bytesOf([spec, partner]));
  return `Together with ${displayName(partner.id)} it needs about ${together}`;
}
