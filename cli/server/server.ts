import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIP, type AddressInfo } from 'node:net';
import sirv from 'sirv';
import { Fault, messageOf } from '../../src/reflection/fault.ts';
import { ISOLATION_HEADERS } from './headers.ts';
import { Mirror, type MirrorOptions } from './mirror.ts';
import { refuse } from './refuse.ts';

export interface ServerOptions extends MirrorOptions {
  port: number;
  host: string;
  appFolder: string;
}

export interface RunningServer {
  url: string;
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { port, host } = options;
  const mirror = new Mirror(options);
  // `dev` looks at the disk on each request, so a new build is served without a restart.
  const app = sirv(options.appFolder, { dev: true, etag: true });

  function handle(request: IncomingMessage, response: ServerResponse): void {
    response.setHeaders(new Map(Object.entries(ISOLATION_HEADERS)));
    response.setHeader('X-Content-Type-Options', 'nosniff');
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      refuse(response, 405, 'This server only serves files.');
    } else if (isLoopback(host) && !isOwnName(request.headers.host)) {
      refuse(response, 403, 'Open this server as localhost, or start it with --host.');
    } else if (request.url!.startsWith('/hub/')) {
      mirror.handle(request, response).catch(() => response.destroy());
    } else {
      app(request, response, () => refuse(response, 404, 'There is no such file.'));
    }
  }

  const server = createServer(handle).listen(port, host);
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new Fault(
      'bad-input',
      error.code === 'EADDRINUSE'
        ? `Port ${port} is in use. Stop what is using it, or choose another with --port.`
        : `Cannot listen on ${host}:${port} (${messageOf(error)}). Check --host and --port.`,
    );
  });
  const name = isIP(host) === 6 ? `[${host}]` : host;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || host.startsWith('127.');
}

/** A site that points its own name at 127.0.0.1 must not be able to use this server. */
function isOwnName(hostHeader = ''): boolean {
  const name = hostHeader.replace(/:\d+$/, '').replace(/^\[|\]$/g, '');
  return isIP(name) !== 0 || /(?:^|\.)localhost$/i.test(name);
}
