import { once } from 'node:events';
import {
  createServer as createHttp,
  type IncomingMessage,
  type RequestListener,
  type ServerResponse,
} from 'node:http';
import { createServer as createHttps } from 'node:https';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import send from 'send';
import { badInput, messageOf } from '../../src/engine/fault.ts';
import {
  CERTIFICATE_PATH,
  MIRROR_MARKER,
  sharedFilePath,
  type MirrorDescription,
  type SharedFile,
} from '../../src/engine/hosts/mirror.ts';
import { appHeaders } from '../../src/engine/hosts/headers.ts';
import type { Certificate } from './certificate.ts';
import type { Endpoint } from './endpoint.ts';
import {
  HttpError,
  isEveryAddress,
  isLoopback,
  sendApiError,
  sendError,
  sendJson,
  sendText,
  urlOf,
} from './http.ts';
import { Mirror, type MirrorOptions } from './mirror.ts';
import { fileOnDisk, sendFile } from './send-file.ts';

interface ListenOptions {
  port: number;
  host: string;
  /** With one, the port answers HTTPS as well as plain HTTP. */
  certificate?: Certificate | null;
}

export interface ServerOptions extends ListenOptions, Omit<MirrorOptions, 'allowed'> {
  appFolder: string;
  /** By default any model is allowed on loopback, and only pulled models elsewhere. */
  allowed?: MirrorOptions['allowed'];
  /** Answers at `/v1`. */
  endpoint?: Endpoint;
  /** The files that visitors may put on their own shelf. */
  shelf?: (SharedFile & { path: string })[];
}

interface RunningServer {
  /** The address for a browser on this machine. */
  url: string;
  port: number;
  describe(): Promise<MirrorDescription>;
  close(): Promise<void>;
}

// A laptop that goes to sleep never closes its connections. This outlasts a stalled hub's timeout.
const IDLE_MS = 300_000;
const FIRST_BYTE_MS = 30_000;
const TLS_HANDSHAKE = 0x16;
const MIRROR_PATH = '/hub/';
const API_PATH = '/v1/';
const REBOUND = 'Open this server as localhost, or start it with --host.';

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const {
    host,
    appFolder,
    certificate,
    endpoint,
    shelf = [],
    allowed = isLoopback(host) ? 'any' : [],
  } = options;
  const mirror = new Mirror({ ...options, allowed });
  const root = certificate?.root;

  const describe = async (): Promise<MirrorDescription> => ({
    anyModel: allowed === 'any',
    models: await mirror.models(),
    https: certificate ? { offersCertificate: Boolean(root) } : null,
    ...(shelf.length > 0 && { shelf: shelf.map(({ name, bytes }) => ({ name, bytes })) }),
  });

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path] = request.url!.split('?');
    response.setHeaders(new Headers({ ...appHeaders(path), 'X-Frame-Options': 'SAMEORIGIN' }));
    const isForeignHost = isLoopback(host) && isRebound(request);
    const shared = shelf.find((_, at) => path === `/${sharedFilePath(at)}`);
    if (`${path}/`.startsWith(API_PATH)) {
      if (isForeignHost) sendApiError(response, new HttpError(403, REBOUND));
      else await handleApi(endpoint, path.slice(API_PATH.length), request, response);
    } else if (request.method !== 'GET' && request.method !== 'HEAD') {
      sendError(response, 405, 'This server only serves files.');
    } else if (isForeignHost) {
      sendError(response, 403, REBOUND);
    } else if (!path.startsWith(MIRROR_PATH)) {
      sendApp(appFolder, path, request, response);
    } else if (root && path === `/${CERTIFICATE_PATH}`) {
      sendText(response, 200, root.toString(), { 'Content-Type': 'application/x-x509-ca-cert' });
    } else if (isCrossOrigin(request)) {
      sendError(response, 403, 'Only pages of this server may use its mirror.');
    } else if (path === `/${MIRROR_MARKER.path}`) {
      response.setHeader(MIRROR_MARKER.header, '1');
      sendJson(response, await describe());
    } else if (shared) {
      const gone = new AbortController();
      response.once('close', () => gone.abort());
      const facts = { size: shared.bytes, hash: null, commit: null, etag: null };
      await sendFile(request, response, fileOnDisk(shared.path, facts), gone.signal);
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

async function handleApi(
  endpoint: Endpoint | undefined,
  route: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (isCrossOrigin(request)) {
    sendApiError(response, new HttpError(403, 'Pages of other sites may not use this endpoint.'));
  } else if (endpoint) {
    await endpoint.handle(route, request, response);
  } else {
    sendApiError(response, new HttpError(404, 'Start the server with --model to use /v1.'));
  }
}

/** The disk is read on each request, so a new build is served without a restart. */
function sendApp(
  root: string,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  // An ETag is made of size and time, and two builds of index.html or sw.js can share both.
  const etag = path.startsWith('/assets/');
  const fail = ({ status }: { status?: number }): void => {
    if (response.headersSent) return void response.destroy();
    response.removeHeader('Content-Length');
    if (status === 412 || status === 416) sendError(response, status, 'The file is not as asked.');
    else sendError(response, 404, 'There is no such file.');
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

function isCrossOrigin({ headers }: IncomingMessage): boolean {
  const { origin, host, 'sec-fetch-site': site } = headers;
  const isOtherOrigin = origin !== undefined && origin.replace(/^https?:\/\//, '') !== host;
  return isOtherOrigin || site === 'cross-site' || site === 'same-site';
}

async function listen(
  handle: RequestListener,
  { port, host, certificate }: ListenOptions,
): Promise<{ port: number; close(): Promise<void> }> {
  const plain = createHttp(handle).setTimeout(IDLE_MS);
  const secure =
    certificate && createHttps({ cert: certificate.cert, key: certificate.key }, handle);
  const server = secure ? httpAndHttps(plain, secure.setTimeout(IDLE_MS)) : plain;
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
  });
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw badInput(
      error.code === 'EADDRINUSE'
        ? `Port ${port} is in use. Stop what is using it, or choose another with --port.`
        : `Cannot listen on ${host}:${port} (${messageOf(error)}). Check --host and --port.`,
    );
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), 'close');
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}

/** People type an address without its scheme, so the first byte decides which server answers. */
function httpAndHttps(plain: Server, secure: Server): Server {
  return createServer({ noDelay: true }, (socket) => {
    const drop = (): void => void socket.destroy();
    socket.on('error', drop).setTimeout(FIRST_BYTE_MS, drop);
    socket.once('data', (first: Buffer) => {
      socket.setTimeout(0, drop).pause().unshift(first);
      if (first[0] === TLS_HANDSHAKE) return void secure.emit('connection', socket);
      plain.emit('connection', socket);
      socket.resume();
    });
  });
}
