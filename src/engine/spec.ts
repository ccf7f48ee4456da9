import { Fault } from './fault.ts';
import type { Device, Precision } from './model.ts';

/** All that decides which weights are loaded, and where. */
export interface ModelSpec {
  id: string;
  /** An adapter's may end in `+` and the name of its base, in place of the one that it names. */
  revision: string;
  device: Device;
  /** Null leaves the choice to the loader, by device and by what the repository holds. */
  precision: Precision | null;
}

export type ModelName = Pick<ModelSpec, 'id' | 'revision'>;

export interface LoadProgress {
  /** `waiting` is for another tab, and `throttled` for the hub's rate limit. */
  phase:
    | 'waiting'
    | 'checking'
    | 'throttled'
    | 'downloading'
    | 'converting'
    | 'starting'
    | 'tuning'
    | 'testing';
  /** Bytes; both are 0 in a phase that cannot be measured. */
  done: number;
  total: number;
}

export type ProgressListener = (progress: LoadProgress) => void;

export interface LoadOptions {
  /** `f32` is exact, and `q8` and `q4` quantise a checkpoint. By default it goes by the model's size. */
  precision?: Precision | null;
  /** By default a browser uses WebGPU where there is a real GPU, and Node uses the CPU. */
  device?: 'webgpu' | 'wasm';
  /** The address of a mirror of the Hugging Face hub. */
  hub?: string;
  /** The key of an OpenAI-compatible server. */
  apiKey?: string;
  /** How many requests a run keeps in flight on such a server. The default depends on its kind. */
  concurrency?: number;
  /** Cancels the load. A later load resumes the download. */
  signal?: AbortSignal;
  onProgress?: ProgressListener;
  /** Receives what a user should know about the load, such as that the weights were quantised. */
  onNotice?: (message: string) => void;
  /** In a browser: called once if the model's worker ends, for whatever reason. */
  onEnd?: (fault: Fault) => void;
  /** @internal Leaves out the test that follows a load on a GPU. */
  skipsTest?: boolean;
}

const PROGRESS_INTERVAL_MS = 100;

/** Passes on the start and the end of each phase, and ten reports a second between them. */
export function throttled(listener: ProgressListener): ProgressListener {
  let last = { phase: '', at: 0 };
  return (progress) => {
    const { phase, done, total } = progress;
    const at = performance.now();
    if (phase === last.phase && done < total && at - last.at < PROGRESS_INTERVAL_MS) return;
    last = { phase, at };
    listener(progress);
  };
}

/** What `verifyModel` found. */
export interface Verdict {
  /** Files that are missing, or differ from what was installed. */
  damaged: string[];
  /** Files with no hash on record, as earlier versions left them. They are there, and no more is known. */
  unchecked: string[];
}

/** Hears how many bytes have been read or copied. */
export type ByteListener = (progress: { done: number; total: number }) => void;

export const PUBLIC_HUB = 'https://huggingface.co/';

/** Begins the id of a model that was added to this browser from a folder. */
export const FOLDER_PREFIX = 'folder:';

/** Browsers end a tab that takes much more. */
export const MAX_WASM_BYTES = 8e9;

const NAME = '[A-Za-z0-9_][\\w.-]{0,95}';
const HUB_ID = new RegExp(`^${NAME}/${NAME}$`);
const TAGGED_ID = new RegExp(`^(${NAME}/${NAME}):((?:${NAME}/)?${NAME})$`);
const REVISION = new RegExp(`^${NAME}(?:/${NAME}){0,3}$`);

export function isHubId(id: string): boolean {
  return HUB_ID.test(id);
}

/** Splits `owner/name:TAG`, where the tag picks a GGUF file of the repository. */
export function splitTag(id: string): [repository: string, tag?: string] {
  const [, repository, tag] = TAGGED_ID.exec(id) ?? [];
  return tag ? [repository, tag] : [id];
}

export function isFolderId(id: string): boolean {
  return id.startsWith(FOLDER_PREFIX);
}

/** A build for WebLLM. Every other model runs on our own engine. */
export function isMlcBuild(id: string): boolean {
  return /^mlc-ai\/.+-MLC$/.test(id);
}

export function isRevision(revision: string): boolean {
  return REVISION.test(revision);
}

/** Splits `OWN+BASE`, whether that is a revision or a whole name. */
export function splitBase(text: string): [own: string, base: string | null] {
  const at = text.indexOf('+');
  return at < 0 ? [text, null] : [text.slice(0, at), text.slice(at + 1)];
}

/**
 * Reads `owner/name` with `:TAG` or `@revision` if wanted, or the address of a model or GGUF file
 * on the hub. An adapter may be followed by `+` and its base, in any of those forms.
 */
export function parseModelName(text: string): Pick<ModelSpec, 'id' | 'revision'> {
  const [own, baseText] = splitBase(text);
  const name = parseHubName(own);
  if (baseText === null) return name;
  const base = parseHubName(baseText);
  return { id: name.id, revision: `${name.revision}+${base.id}@${base.revision}` };
}

function parseHubName(text: string): Pick<ModelSpec, 'id' | 'revision'> {
  const name = text
    .trim()
    .replace(/^(?:https?:\/\/)?(?:huggingface\.co|hf\.co)\//, '')
    .replace(/\/$|\?download=true$/, '')
    .replace(/^([^/]+\/[^/]+)\/(?:blob|resolve)\/([^/]+)\/(.+\.gguf)$/, '$1:$3@$2')
    .replace(/^([^/]+\/[^/]+)\/tree\//, '$1@');
  const [id, revision = 'main', ...extra] = name.split('@');
  if (isHubId(splitTag(id)[0]) && isRevision(revision) && extra.length === 0)
    return { id, revision };
  throw new Fault(
    'unknown-model',
    `"${text}" is not a model id. Write it as owner/name, such as HuggingFaceTB/SmolLM3-3B, or for a GGUF file as owner/name:Q4_K_M.`,
  );
}

export function specKey({ id, revision, device, precision }: ModelSpec): string {
  return `${id}@${revision}:${device}:${precision ?? 'auto'}`;
}
