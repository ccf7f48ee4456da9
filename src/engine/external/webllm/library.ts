import { Fault } from '../../fault.ts';
import { ANONYMOUS } from '../../files/hub.ts';

// A library is a few megabytes.
const TIMEOUT_MS = 300_000;

/** Fetches one of WebLLM's compiled model libraries, which have no published hash. */
export async function downloadMlcLibrary(url: string): Promise<Uint8Array<ArrayBuffer>> {
  const fail = (cause: string): never => {
    throw new Fault(
      'download-broken',
      `WebLLM's library did not arrive from ${new URL(url).host}: ${cause}. Check the network, and sign in if it asks you to, or choose an ONNX model.`,
    );
  };
  const brokeOff = (): never => fail('the connection failed');
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { ...ANONYMOUS, cache: 'no-store', signal }).catch(brokeOff);
  const bytes = await response.arrayBuffer().catch(brokeOff);
  if (!response.ok) fail(`it answered HTTP ${response.status}`);
  if (!WebAssembly.validate(bytes)) fail('what it sent is not a whole WebAssembly module');
  return new Uint8Array(bytes);
}
