import type { IncomingMessage, ServerResponse } from 'node:http';
import { TLSSocket } from 'node:tls';
import send from 'send';
import { APP_HEADERS } from '../../src/headers.ts';
import {
  CERTIFICATE_PATH,
  MIRROR_MARKER,
  type MirrorDescription,
} from '../../src/engine/hosts/mirror.ts';
import { isEveryAddress, isLoopback, urlOf } from './addresses.ts';
import { listen, type ListenOptions } from './listener.ts';
import { Mirror, type MirrorOptions } from './mirror.ts';
import { refuse } from './refuse.ts';

export interface ServerOptions extends ListenOptions, Omit<MirrorOptions, 'allowed'> {
  appFolder: string;
  /** Without it, any model on loopback, and none but the pulled ones elsewhere. */
  allowed?: MirrorOptions['allowed'];
}

export interface RunningServer {
  /** For a browser on this machine. */
  url: string;
  port: number;
  describe(): Promise<MirrorDescription>;
  close(): Promise<void>;
}

const MIRROR_PATH = '/hub/';
const HEADERS = new Map([...Object.entries(APP_HEADERS), ['X-Frame-Options', 'SAMEORIGIN']]);

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, appFolder, certificate, allowed = isLoopback(host) ? 'any' : [] } = options;
  const mirror = new Mirror({ ...options, allowed });
  const root = certificate?.root;

  const describe = async (): Promise<MirrorDescription> => ({
    anyModel: allowed === 'any',
    models: await mirror.models(),
    https: certificate ? { offersCertificate: Boolean(root) } : null,
  });

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path] = request.url!.split('?');
    response.setHeaders(HEADERS);
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      refuse(response, 405, 'This server only serves files.');
    } else if (isLoopback(host) && isRebound(request)) {
      refuse(response, 403, 'Open this server as localhost, or start it with --host.');
    } else if (!path.startsWith(MIRROR_PATH)) {
      sendApp(appFolder, path, request, response);
    } else if (root && path === `/${CERTIFICATE_PATH}`) {
      answer(response, 'application/x-x509-ca-cert', root.toString());
    } else if (isFromElsewhere(request)) {
      refuse(response, 403, 'Only pages of this server may use its mirror.');
    } else if (path === `/${MIRROR_MARKER.path}`) {
      response.setHeader(MIRROR_MARKER.header, '1');
      answer(response, 'application/json', JSON.stringify(await describe()));
    } else {
      await mirror.handle(path.slice(MIRROR_PATH.length), request, response);
    }
  }

  const { port, close } = await listen(
    (request, response) => void handle(request, response).catch(() => response.destroy()),
    options,
  );
  // On loopback, plain HTTP is a secure context, and needs no certificate to be trusted.
  const url = isEveryAddress(host)
    ? urlOf('http', '127.0.0.1', port)
    : urlOf(certificate ? 'https' : 'http', host, port);
  return { url, port, describe, close };
}

function answer(response: ServerResponse, type: string, text: string): void {
  response.writeHead(200, { 'Content-Type': type, 'Cache-Control': 'no-store' }).end(text);
}

/** The disk is read on each request, so a new build is served without a restart. */
function sendApp(
  root: string,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  // A tag is made of size and time, and two builds of index.html or sw.js can share both.
  const etag = path.startsWith('/assets/');
  const fail = ({ status }: { status?: number }): void => {
    if (response.headersSent) return void response.destroy();
    response.removeHeader('Content-Length');
    if (status === 412 || status === 416) refuse(response, status, 'The file is not as asked.');
    else refuse(response, 404, 'There is no such file.');
  };
  response.setHeader('Cache-Control', 'no-cache');
  send(request, path, { root, etag, lastModified: false })
    .on('directory', () => fail({}))
    .on('error', fail)
    .pipe(response);
}

/**
 * A site can point its own name at 127.0.0.1, or reach it as 0.0.0.0, to which browsers say nothing
 * of who is asking. Over HTTPS, the certificate rules out both.
 */
function isRebound({ socket, headers }: IncomingMessage): boolean {
  const name = (headers.host ?? '').replace(/:\d+$/, '').replace(/^\[|\]$/g, '');
  return !(socket instanceof TLSSocket) && !isLoopback(name);
}

function isFromElsewhere({ headers }: IncomingMessage): boolean {
  const { origin, host, 'sec-fetch-site': site } = headers;
  const isOtherOrigin = origin !== undefined && origin.replace(/^https?:\/\//, '') !== host;
  return isOtherOrigin || site === 'cross-site' || site === 'same-site';
}
