// Decides whether a model fits this device: its processor, memory, storage and speed.

import {
  displayName,
  findListed,
  listingOfId,
  memoryFor,
  memoryForExport,
  type Variant,
} from '../../engine/catalogue.ts';
import {
  WEBLLM_NEEDS,
  webLlmBufferBytes,
  type Adapter,
  type DeviceProfile,
} from '../../engine/hosts/browser/device.ts';
import { folderNameOf } from '../../engine/hosts/browser/installed.ts';
import type { StoredModel } from '../../engine/hosts/browser/stored-models.ts';
import {
  isFolderId,
  isMlcBuild,
  specKey,
  splitTag,
  type ModelName,
  type ModelSpec,
} from '../../engine/spec.ts';
import { formatBytes } from '../bytes.ts';

/** A model on a processor. The model's id decides which engine runs it. */
export type Route = Pick<ModelSpec, 'id' | 'revision' | 'device'> & Partial<ModelSpec>;

/** Everything about a device that decides which models are offered on it. */
export interface Situation {
  profile: DeviceProfile;
  /** This is null if the browser does not report it. */
  freeBytes: number | null;
  stored: StoredModel[];
  /** A classroom's server offers only these models. Elsewhere this is null. */
  classroom: ModelName[] | null;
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
export function isInClassroom({ id, revision }: ModelName, { classroom }: Situation): boolean {
  const isSame = (name: ModelName): boolean =>
    splitTag(name.id)[0] === splitTag(id)[0] && name.revision === revision;
  return classroom?.some(isSame) ?? false;
}

/** Tells whether two specs load from the same stored files. */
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
 * Catalogue models are known to be good, so bad logits from one on a GPU implicate the engine's
 * kernels. Any other failure implicates only that model. A 16-bit overflow does not implicate 32 bits.
 */
function implicates(failed: Route, route: Route): boolean {
  const isHalf = ({ precision }: Route): boolean => precision?.endsWith('f16') ?? false;
  if (isHalf(failed) && route.precision && !isHalf(route)) return false;
  const blamesEngine = failed.device === 'webgpu' && listingOfId(failed.id) !== undefined;
  return blamesEngine ? engineOf(failed) === engineOf(route) : isSameName(failed, route);
}

/** Moves a model to the CPU where there is no GPU to use, if its files serve there too. */
export function onAllowedDevice(spec: ModelSpec, { gpu }: DeviceProfile): ModelSpec {
  if (spec.device === 'server') return spec;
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

/** Estimates the memory that all models together may use. No browser reports a GPU's own memory. */
export function memoryBudget({ memoryGb, mobile }: DeviceProfile): number {
  if (mobile && memoryGb === null) return PHONE_BYTES;
  return (memoryGb ?? ASSUMED_GB) * 2 ** 30 * USABLE_SHARE[mobile ? 'mobile' : 'desktop'];
}

/** Returns null for a model whose size is unknown until it has been downloaded. */
export function memoryOf(spec: ModelSpec, situation: Situation): number | null {
  const listed = findListed(spec);
  if (listed) return listed.variant.memoryBytes;
  const copy = storedCopy(spec, situation);
  if (copy?.state !== 'ready' || copy.route === 'adapter') return null;
  if (copy.route === 'export') return memoryForExport(copy.bytes);
  // An added checkpoint's size counts its copy as well as what was quantised from it.
  return isFolderId(spec.id) && copy.route !== 'gguf' ? null : memoryFor(copy.bytes);
}

/** Sums the memory of the models whose size is known. A model that has both roles counts once. */
export function memoryOfAll(specs: ModelSpec[], situation: Situation): number {
  return sumOver(specs, (spec) => memoryOf(spec, situation) ?? 0);
}

/** Sums the extra storage that installing the models would take. */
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

// Decoding a token reads every weight once. Two threads of a fast server read 41 GB a second, and
// those of a slow one half that. Further threads add less and less, as they share one memory.
const BYTES_PER_SECOND = 12e9;
const THREAD_EXPONENT = 0.7;
const MAX_BYTES_PER_SECOND = 35e9;
const PHONE_SHARE = 1 / 3;
const SECONDS_PER_PASS = 0.005;

// This is about as fast as a person reads.
const MIN_TOKENS_PER_SECOND = 7;
const MAX_PHONE_GPU_BYTES = 1.5e9;

/** Estimates decode speed on the CPU, conservatively. Returns null for a GPU, whose speed is unknown. */
export function tokensPerSecond(
  { spec, storedBytes }: Variant,
  { threads, mobile }: DeviceProfile,
): number | null {
  if (spec.device === 'webgpu') return null;
  const rate = Math.min(MAX_BYTES_PER_SECOND, BYTES_PER_SECOND * threads ** THREAD_EXPONENT);
  return 1 / (SECONDS_PER_PASS + storedBytes / (mobile ? rate * PHONE_SHARE : rate));
}

/** Tells whether a variant should be fast enough to chat with. */
export function isFastEnough(variant: Variant, profile: DeviceProfile): boolean {
  const speed = tokensPerSecond(variant, profile);
  if (speed !== null) return speed >= MIN_TOKENS_PER_SECOND;
  return !profile.mobile || variant.storedBytes <= MAX_PHONE_GPU_BYTES;
}

/** A reason not to load a model on this device. */
export interface Obstacle {
  kind: keyof typeof CHECKS;
  reason: string;
  /** An obstacle that does not block is an estimate, which a person may overrule. */
  isBlocking: boolean;
  /** Severity starts at 1, and a higher one is worse. */
  severity: number;
}

interface Candidate {
  spec: ModelSpec;
  variant: Variant | undefined;
  /** The GPU, if this spec is to run on one. */
  gpu: Adapter | null;
  /** The model in the other role, if that is another. */
  partner: ModelSpec | null;
  situation: Situation;
}

type Check = (candidate: Candidate) => string | false | null | undefined;

const BLOCKERS = {
  gpu: ({ spec, gpu, situation }) =>
    spec.device === 'webgpu' && !gpu && `It needs a GPU, and ${whyNoGpu(situation.profile)}.`,

  limits: ({ spec, gpu }) => gpu && isMlcBuild(spec.id) && webLlmShortfall(gpu),

  f16: ({ spec, gpu }) =>
    gpu &&
    !gpu.f16 &&
    spec.precision?.endsWith('f16') &&
    'It computes in 16 bits, and this GPU lacks shader-f16.',

  // Unlisted models are left for the server to refuse, because it knows about commits and bases.
  classroom: ({ spec, variant, situation }) =>
    variant &&
    situation.classroom &&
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

// The checks are in order of severity, the worst first.
const CHECKS = { ...BLOCKERS, ...ESTIMATES };

/** Finds the worst obstacle to loading a model beside its `partner`, or null if there is none. */
export function obstacleTo(
  spec: ModelSpec,
  situation: Situation,
  partner: ModelSpec | null = null,
): Obstacle | null {
  const candidate: Candidate = {
    spec,
    variant: findListed(spec)?.variant,
    gpu: spec.device === 'webgpu' ? situation.profile.gpu : null,
    partner: partner && specKey(partner) !== specKey(spec) ? partner : null,
    situation,
  };
  const kinds = Object.keys(CHECKS) as Obstacle['kind'][];
  for (const [index, kind] of kinds.entries()) {
    const reason = CHECKS[kind](candidate);
    if (reason)
      return { kind, reason, isBlocking: kind in BLOCKERS, severity: kinds.length - index };
  }
  return null;
}

/** Says which of WebLLM's limits a GPU falls short of, or returns null if it meets them. */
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

/** If the model or the pair is past the limit, returns the start of a sentence on what it needs. */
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
