import type { IncomingMessage, ServerResponse } from 'node:http';
import { EMBEDDER, isEmbedder } from '../../src/engine/external/embeddings/spec.ts';
import { HubRefusal, RateLimit } from '../../src/engine/files/hub.ts';
import { MLC_BUILDS, MLC_LIBRARY_ROUTE } from '../../src/engine/external/webllm/builds.ts';
import { isHubId, isRevision, splitTag, type ModelName } from '../../src/engine/spec.ts';
import { Fault, messageOf } from '../../src/engine/fault.ts';
import { Libraries } from './libraries.ts';
import { Refusal, refuse } from './refuse.ts';
import { sendFile, type Offer } from './send-file.ts';
import { pulledRevisions, CachedRevision } from '../../src/engine/hosts/node/hub-cache.ts';
import { Stock } from './stock.ts';

export interface MirrorOptions {
  hubUrl: string;
  cacheRoot: string;
  /** Where WebLLM's libraries come from, if not from their makers. */
  libraryPrefix?: string;
  /** The models that a request may make it fetch. Pulled ones are served as well. */
  allowed: ModelName[] | 'any';
  /** Hears what the owner may want to put right. */
  onProblem?: (message: string) => void;
}

const FILE_ROUTE = /^([^/]+\/[^/]+)\/resolve\/([^/]+)\/(.+)$/;
const LIST_ROUTE = /^api\/models\/([^/]+\/[^/]+)\/tree\/([^/]+)$/;
const MODEL_FILE =
  /^(?:(?:onnx\/)?\w[\w.-]{0,127}\.(?:json|jinja|safetensors|onnx|data|onnx_data(?:_\d{1,3})?)|(?:\w[\w.-]{0,127}\/)?\w[\w.-]{0,127}\.gguf|params_shard_\d{1,5}\.bin)$/;

const keyOf = ({ id, revision }: ModelName): string => `${splitTag(id)[0]}@${revision}`;

/** Decides who gets which file. Nothing of a request goes on but a checked id, revision and name. */
export class Mirror {
  private readonly options: MirrorOptions;
  private readonly stock: Stock;
  private readonly libraries: Libraries;
  /** Grows by the commits of allowed revisions, which a client asks for once a revision moves. */
  private readonly fetchable: Set<string> | 'any';

  constructor(options: MirrorOptions) {
    const { hubUrl, cacheRoot, libraryPrefix, allowed } = options;
    this.options = options;
    this.stock = new Stock(hubUrl);
    this.libraries = new Libraries(cacheRoot, libraryPrefix);
    this.fetchable = allowed === 'any' ? allowed : new Set(allowed.map(keyOf));
    // An owner who lets it fetch a model lets it fetch the small one that goes with every model.
    if (this.fetchable !== 'any' && allowed.length > 0) this.fetchable.add(keyOf(EMBEDDER));
  }

  /** Those pulled, and those allowed by name, that one can talk to. */
  async models(): Promise<ModelName[]> {
    const { cacheRoot, allowed } = this.options;
    const pulled = (await pulledRevisions(cacheRoot)).map(({ shelf }) => shelf.name);
    const names = [...pulled, ...(allowed === 'any' ? [] : allowed)].filter(
      (name) => !isEmbedder(name),
    );
    return [...new Map(names.map((name) => [keyOf(name), name])).values()];
  }

  /** `route` is the path below the mirror's own. */
  async handle(route: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    try {
      if (LIST_ROUTE.test(route)) return await this.sendList(route, response);
      const offer = route.startsWith(MLC_LIBRARY_ROUTE)
        ? await this.findLibrary(route.slice(MLC_LIBRARY_ROUTE.length))
        : await this.findModelFile(route);
      if (offer) await sendFile(request, response, offer, gone.signal);
      else refuse(response, 404, 'There is no such file.');
    } catch (error) {
      if (gone.signal.aborted) return;
      const { status, message } = refusalOf(error);
      if (status !== 400) this.options.onProblem?.(messageOf(error));
      // Once bytes have gone out, a cut connection is the only way to say that they are not whole.
      if (response.headersSent) response.destroy();
      else refuse(response, status, message);
    }
  }

  private async findModelFile(route: string): Promise<Offer | null> {
    const [, id, encodedRevision, file] = FILE_ROUTE.exec(route) ?? [];
    const revision = encodedRevision?.replace(/%2F/gi, '/');
    if (!id || !isHubId(id) || !isRevision(revision) || !MODEL_FILE.test(file)) {
      throw notAModelFile();
    }
    const name = { id, revision };
    const mayFetch = this.mayFetch(name);
    const shelf = mayFetch
      ? new CachedRevision(this.options.cacheRoot, name)
      : await this.pulledShelf(name);
    if (await shelf.crossesLink(file)) throw linked(`${file} of ${id}`);
    const pulled = await shelf.pulled();
    if (!mayFetch) return pulled && this.stock.findPulled(shelf, file, pulled);

    const offer = await this.stock.find(shelf, file, pulled);
    const commit = offer?.facts.commit;
    if (commit && this.fetchable !== 'any') this.fetchable.add(keyOf({ id, revision: commit }));
    return offer;
  }

  /** The names of a repository's GGUF files, as the hub lists them, so that a tag finds its file. */
  private async sendList(route: string, response: ServerResponse): Promise<void> {
    const [, id, encodedRevision] = LIST_ROUTE.exec(route)!;
    const name = { id, revision: encodedRevision.replace(/%2F/gi, '/') };
    if (!isHubId(id) || !isRevision(name.revision)) throw notAModelFile();
    const files = this.mayFetch(name)
      ? await this.stock.list(new CachedRevision(this.options.cacheRoot, name))
      : Object.keys((await (await this.pulledShelf(name)).pulled())!.files);
    if (!files) return refuse(response, 404, 'The hub does not list the files of this model.');
    const entries = files.filter((path) => path.endsWith('.gguf')).map((path) => ({ path }));
    response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' });
    response.end(JSON.stringify(entries));
  }

  private async findLibrary(file: string): Promise<Offer | null> {
    const build = MLC_BUILDS.find(({ libraryFile }) => libraryFile === file);
    if (!build) return null;
    if (await this.libraries.crossesLink(file)) throw linked(file);
    const name = { id: build.id, revision: 'main' };
    if (this.mayFetch(name)) return this.libraries.pull(file);
    await this.pulledShelf(name);
    return this.libraries.held(file);
  }

  private mayFetch(name: ModelName): boolean {
    return this.fetchable === 'any' || this.fetchable.has(keyOf(name));
  }

  /** By the revision that was pulled, or by its commit. */
  private async pulledShelf(name: ModelName): Promise<CachedRevision> {
    const ofModel = (await pulledRevisions(this.options.cacheRoot)).filter(
      ({ shelf }) => shelf.name.id === name.id,
    );
    const found =
      ofModel.find(({ shelf }) => shelf.name.revision === name.revision) ??
      ofModel.find(({ pulled }) => pulled.commit === name.revision);
    if (found) return found.shelf;
    throw new Refusal(
      403,
      `${keyOf(name)} was asked for, and is not offered here. The server's owner can add it with "second-thought pull", or with --allow.`,
    );
  }
}

function notAModelFile(): Refusal {
  return new Refusal(400, 'The mirror serves model files only.');
}

function linked(what: string): Refusal {
  return new Refusal(403, `${what} lies behind a symbolic link, which the mirror never follows.`);
}

function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof HubRefusal) return new Refusal(error.status, error.message);
  if (error instanceof RateLimit) return new Refusal(429, error.message);
  if (error instanceof Fault) return new Refusal(502, error.message);
  return new Refusal(500, 'The mirror could not use its cache. Its terminal says why.');
}
