import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Seen {
  method: string;
  url: string;
  headers: Record<string, unknown>;
  body: string;
}

export interface Recorder {
  origin: string;
  /** Every request, whether a page, a worker or the service worker made it. */
  seen: Seen[];
  /** While set, it hangs up on every request. */
  isDown: boolean;
  close(): void;
}

/** A loopback server that notes all that it is sent. */
export async function startRecorder(
  answer: (request: IncomingMessage, response: ServerResponse) => unknown,
): Promise<Recorder> {
  const server = createServer(async (request, response) => {
    const body = (await buffer(request)).toString('latin1');
    const { method, url, headers } = request;
    recorder.seen.push({ method: method!, url: recorder.origin + url, headers, body });
    if (recorder.isDown) response.destroy();
    else answer(request, response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const recorder: Recorder = {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen: [],
    isDown: false,
    close: () => server.close().closeAllConnections(),
  };
  return recorder;
}
