import { createReadStream } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { MIRROR_MARKER } from '../../src/models/hub-address.ts';
import { HubRefusal, sizeOnHub, type HubAddress } from '../../src/models/hub.ts';
import { isHubId, isRevision } from '../../src/models/spec.ts';
import { messageOf } from '../../src/reflection/fault.ts';
import { DiskFolder } from '../disk-folder.ts';
import { hubFolderPath } from '../environment.ts';
import { refuse } from './refuse.ts';
import { SharedDownload } from './shared-download.ts';

export interface MirrorOptions {
  hubUrl: string;
  cacheRoot: string;
}

interface Wanted {
  address: HubAddress;
  file: string;
  folder: DiskFolder;
}

const FILE_ROUTE = /^\/hub\/([^/]+\/[^/]+)\/resolve\/([^/]+)\/(.+)$/;
const MODEL_FILE =
  /^(?:onnx\/)?\w[\w.-]{0,127}\.(?:json|jinja|safetensors|onnx|data|onnx_data(?:_\d+)?)$/;

/**
 * Serves model files from a disk cache, and fills it from one hub. Nothing of a request is passed
 * on but a checked id, revision and file name, and no token is ever sent.
 */
export class Mirror {
  private readonly downloads = new Map<string, Promise<SharedDownload | null>>();
  private readonly options: MirrorOptions;

  constructor(options: MirrorOptions) {
    this.options = options;
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path] = request.url!.split('?');
    if (path === `/${MIRROR_MARKER.path}`) {
      response.writeHead(200, { [MIRROR_MARKER.header]: '1', 'Cache-Control': 'no-store' });
      return void response.end('{}');
    }
    if (/^(?:cross|same)-site$/.test(String(request.headers['sec-fetch-site']))) {
      return refuse(response, 403, 'Only pages of this server may use its mirror.');
    }
    const wanted = this.parse(path);
    if (!wanted) return refuse(response, 400, 'The mirror serves model files only.');
    try {
      const found = await this.send(wanted, request.method === 'HEAD', response);
      if (!found) refuse(response, 404, 'The repository has no such file.');
    } catch (error) {
      // Once bytes have gone out, a cut connection is the only way to say that they are not whole.
      if (response.headersSent) throw error;
      refuse(response, error instanceof HubRefusal ? error.status : 502, messageOf(error));
    }
  }

  private parse(path: string): Wanted | null {
    const [, id, encodedRevision, file] = FILE_ROUTE.exec(path) ?? [];
    const revision = encodedRevision?.replace(/%2F/gi, '/');
    if (!id || !isHubId(id) || !isRevision(revision) || !MODEL_FILE.test(file)) return null;
    const { hubUrl, cacheRoot } = this.options;
    const folder = new DiskFolder(hubFolderPath(cacheRoot, id, revision));
    return { address: { hubUrl, id, revision }, file, folder };
  }

  private async send(
    wanted: Wanted,
    headOnly: boolean,
    response: ServerResponse,
  ): Promise<boolean> {
    const { address, file, folder } = wanted;
    const cached = await folder.open(file);
    if (headOnly) {
      const size = cached?.size ?? (await recalled(wanted, sizeOnHub(address, file)));
      if (size !== null) begin(response, size).end();
      return size !== null;
    }
    if (cached) {
      await pipeline(createReadStream(join(folder.location, file)), begin(response, cached.size));
      return true;
    }
    const download = await recalled(wanted, this.download(wanted));
    if (download) await pipeline(download.follow(), begin(response, download.size));
    return download !== null;
  }

  private download({ address, file, folder }: Wanted): Promise<SharedDownload | null> {
    const path = join(folder.location, file);
    if (!this.downloads.has(path)) {
      const started = SharedDownload.start(address, file, path);
      this.downloads.set(path, started);
      const forget = (): void => void this.downloads.delete(path);
      started.then((download) => download?.finished).then(forget, forget);
    }
    return this.downloads.get(path)!;
  }
}

/** Notes a file that the hub lacks, so that the same can be said when the hub is out of reach. */
async function recalled<T>({ file, folder }: Wanted, asking: Promise<T | null>): Promise<T | null> {
  const note = `${file}.absent`;
  try {
    const answer = await asking;
    if (answer === null && (await folder.open('config.json'))) await folder.write(note, []);
    return answer;
  } catch (error) {
    if (await folder.open(note)) return null;
    throw error;
  }
}

function begin(response: ServerResponse, size: number | null): ServerResponse {
  return response.writeHead(200, {
    'Content-Type': 'application/octet-stream',
    'Cache-Control': 'no-store',
    ...(size && { 'Content-Length': size }),
  });
}
