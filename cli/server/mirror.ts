import type { IncomingMessage, ServerResponse } from 'node:http';
import { EMBEDDER, isEmbedder } from '../../src/engine/external/embeddings/spec.ts';
import { MLC_BUILDS, MLC_LIBRARY_ROUTE } from '../../src/engine/external/webllm/builds.ts';
import { Fault, messageOf } from '../../src/engine/fault.ts';
import { HubRefusal, RateLimit } from '../../src/engine/files/hub.ts';
import { CachedRevision, pulledRevisions } from '../../src/engine/hosts/node/hub-cache.ts';
import {
  isHubId,
  isRevision,
  parseModelName,
  splitBase,
  splitTag,
  type ModelName,
} from '../../src/engine/spec.ts';
import { HttpError, sendError, sendJson } from './http.ts';
import { HubCache, LibraryCache } from './mirror-cache.ts';
import { sendFile, type FileSource } from './send-file.ts';

export interface MirrorOptions {
  hubUrl: string;
  cacheRoot: string;
  /** Where WebLLM's libraries come from, if not from their makers. */
  libraryPrefix?: string;
  /** The models that a request may make the mirror fetch. Pulled models are served as well. */
  allowed: ModelName[] | 'any';
  /** Receives problems that the server's owner can fix. */
  onProblem?: (message: string) => void;
}

const FILE_ROUTE = /^([^/]+\/[^/]+)\/resolve\/([^/]+)\/(.+)$/;
const LIST_ROUTE = /^api\/models\/([^/]+\/[^/]+)\/tree\/([^/]+)$/;
const MODEL_FILE =
  /^(?:(?:onnx\/)?\w[\w.-]{0,127}\.(?:json|jinja|safetensors|onnx|data|onnx_data(?:_\d{1,3})?)|(?:\w[\w.-]{0,127}\/)?\w[\w.-]{0,127}\.gguf|params_shard_\d{1,5}\.bin)$/;

const keyOf = ({ id, revision }: ModelName): string => `${splitTag(id)[0]}@${revision}`;

/** A mirror of the hub. Only a validated id, revision and file name of a request reach the hub. */
export class Mirror {
  private readonly options: MirrorOptions;
  private readonly files: HubCache;
  private readonly libraries: LibraryCache;
  /** Gains the commit of each allowed revision, since a client asks by commit once a revision moves. */
  private readonly fetchable: Set<string> | 'any';

  constructor(options: MirrorOptions) {
    const { hubUrl, cacheRoot, libraryPrefix, allowed } = options;
    this.options = options;
    this.files = new HubCache(hubUrl);
    this.libraries = new LibraryCache(cacheRoot, libraryPrefix);
    this.fetchable = allowed === 'any' ? allowed : new Set(allowed.map(keyOf));
    // Allowing any model also allows the embedder, which the app uses with every model.
    if (this.fetchable !== 'any' && allowed.length > 0) this.fetchable.add(keyOf(EMBEDDER));
  }

  /** The chat models that were pulled or allowed by name. */
  async models(): Promise<ModelName[]> {
    const { cacheRoot, allowed } = this.options;
    const pulled = (await pulledRevisions(cacheRoot)).map(({ cached }) => cached.name);
    const names = [...pulled, ...(allowed === 'any' ? [] : allowed)].filter(
      (name) => !isEmbedder(name),
    );
    return [...new Map(names.map((name) => [keyOf(name), name])).values()];
  }

  /** `route` is the path below the mirror's own. */
  async handle(route: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const closed = new AbortController();
    response.once('close', () => closed.abort());
    try {
      if (LIST_ROUTE.test(route)) return await this.sendList(route, response);
      const source = route.startsWith(MLC_LIBRARY_ROUTE)
        ? await this.findLibrary(route.slice(MLC_LIBRARY_ROUTE.length))
        : await this.findModelFile(route);
      if (source) await sendFile(request, response, source, closed.signal);
      else sendError(response, 404, 'There is no such file.');
    } catch (error) {
      if (closed.signal.aborted) return;
      const { status, message } = httpErrorOf(error);
      if (status !== 400) this.options.onProblem?.(messageOf(error));
      // Once bytes have closed out, a cut connection is the only way to say that they are not whole.
      if (response.headersSent) response.destroy();
      else sendError(response, status, message);
    }
  }

  private async findModelFile(route: string): Promise<FileSource | null> {
    const [, id, encodedRevision, file] = FILE_ROUTE.exec(route) ?? [];
    const revision = encodedRevision?.replace(/%2F/gi, '/');
    if (!id || !isHubId(id) || !isRevision(revision) || !MODEL_FILE.test(file)) {
      throw notAModelFile();
    }
    const name = { id, revision };
    const mayFetch = this.mayFetch(name);
    const cached = mayFetch
      ? new CachedRevision(this.options.cacheRoot, name)
      : await this.pulledRevision(name);
    if (await cached.crossesLink(file)) throw behindLink(`${file} of ${id}`);
    const pulled = await cached.pulled();
    if (!mayFetch) return pulled && this.files.findPulled(cached, file, pulled);

    const source = await this.files.find(cached, file, pulled);
    const commit = source?.facts.commit;
    if (commit && this.fetchable !== 'any') this.fetchable.add(keyOf({ id, revision: commit }));
    return source;
  }

  /** The names of a repository's GGUF files, as the hub lists them, so that a tag finds its file. */
  private async sendList(route: string, response: ServerResponse): Promise<void> {
    const [, id, encodedRevision] = LIST_ROUTE.exec(route)!;
    const name = { id, revision: encodedRevision.replace(/%2F/gi, '/') };
    if (!isHubId(id) || !isRevision(name.revision)) throw notAModelFile();
    const files = this.mayFetch(name)
      ? await this.files.list(new CachedRevision(this.options.cacheRoot, name))
      : Object.keys((await (await this.pulledRevision(name)).pulled())!.files);
    if (!files) return sendError(response, 404, 'The hub does not list the files of this model.');
    const entries = files.filter((path) => path.endsWith('.gguf')).map((path) => ({ path }));
    sendJson(response, entries);
  }

  private async findLibrary(file: string): Promise<FileSource | null> {
    const build = MLC_BUILDS.find(({ libraryFile }) => libraryFile === file);
    if (!build) return null;
    if (await this.libraries.crossesLink(file)) throw behindLink(file);
    const name = { id: build.id, revision: 'main' };
    if (this.mayFetch(name)) return this.libraries.pull(file);
    await this.pulledRevision(name);
    return this.libraries.find(file);
  }

  private mayFetch(name: ModelName): boolean {
    return this.fetchable === 'any' || this.fetchable.has(keyOf(name));
  }

  /** Finds a pulled model by its revision or its commit, or throws a 403. */
  private async pulledRevision(name: ModelName): Promise<CachedRevision> {
    const ofModel = (await pulledRevisions(this.options.cacheRoot)).filter(
      ({ cached }) => cached.name.id === name.id,
    );
    const found =
      ofModel.find(({ cached }) => cached.name.revision === name.revision) ??
      ofModel.find(({ pulled }) => pulled.commit === name.revision);
    if (found) return found.cached;
    throw new HttpError(
      403,
      `${keyOf(name)} was asked for, and is not offered here. The server's owner can add it with "second-thought pull", or with --allow.`,
    );
  }
}

function notAModelFile(): HttpError {
  return new HttpError(400, 'The mirror serves model files only.');
}

function behindLink(what: string): HttpError {
  return new HttpError(403, `${what} lies behind a symbolic link, which the mirror never follows.`);
}

function httpErrorOf(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof HubRefusal) return new HttpError(error.status, error.message);
  if (error instanceof RateLimit) return new HttpError(429, error.message);
  if (error instanceof Fault) return new HttpError(502, error.message);
  return new HttpError(500, 'The mirror could not use its cache. Its terminal says why.');
}

/** Reads `MODEL` or `ADAPTER+BASE`. The mirror serves an adapter and its base as two models. */
export function parseNameWithBase(text: string): [own: ModelName, base?: ModelName] {
  const { id, revision: whole } = parseModelName(text);
  const [revision, base] = splitBase(whole);
  return [{ id, revision }, base ? parseModelName(base) : undefined];
}

export function shortName({ id, revision }: ModelName): string {
  return revision === 'main' ? id : `${id}@${revision}`;
}
