import { once } from 'node:events';
import { createServer as createHttp, type RequestListener } from 'node:http';
import { createServer as createHttps } from 'node:https';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { badInput, messageOf } from '../../src/engine/fault.ts';
import type { Certificate } from './certificate.ts';

export interface ListenOptions {
  port: number;
  host: string;
  /** With one, the port answers HTTPS as well as plain HTTP. */
  certificate?: Certificate | null;
}

// A laptop that is shut says no goodbye. This outlasts the wait for a stalled hub.
const IDLE_MS = 300_000;
const FIRST_BYTE_MS = 30_000;
const TLS_HANDSHAKE = 0x16;

export async function listen(
  handle: RequestListener,
  { port, host, certificate }: ListenOptions,
): Promise<{ port: number; close(): Promise<void> }> {
  const plain = createHttp(handle).setTimeout(IDLE_MS);
  const secure =
    certificate && createHttps({ cert: certificate.cert, key: certificate.key }, handle);
  const server = secure ? eitherOf(plain, secure.setTimeout(IDLE_MS)) : plain;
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

/** People type an address without its scheme, so the first byte decides who answers. */
function eitherOf(plain: Server, secure: Server): Server {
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
