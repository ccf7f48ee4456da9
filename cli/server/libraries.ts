import { join } from 'node:path';
import { MLC_LIBRARY_PREFIX } from '../../src/models/mlc-builds.ts';
import { checksum } from '../../src/reflection/checksum.ts';
import { Fault } from '../../src/reflection/fault.ts';
import { DiskFolder } from '../disk-folder.ts';
import { InFlight } from './in-flight.ts';
import { offerFromDisk, type Offer } from './send-file.ts';
import { crossesLink } from './shelf.ts';

// A library is a few megabytes.
const TIMEOUT_MS = 300_000;

/** WebLLM's compiled model libraries, which are not on the hub and have no published hash. */
export class Libraries {
  private readonly downloads = new InFlight<void>();
  private readonly top: string;
  private readonly folder: DiskFolder;
  private readonly prefix: string;

  constructor(cacheRoot: string, prefix = MLC_LIBRARY_PREFIX) {
    this.prefix = prefix;
    this.top = join(cacheRoot, 'mlc-libraries');
    // Each version of WebLLM has libraries of its own, under the same names.
    this.folder = new DiskFolder(join(this.top, checksum(prefix)));
  }

  crossesLink(file: string): Promise<boolean> {
    return crossesLink(this.top, join(this.folder.location, file));
  }

  async held(file: string): Promise<Offer | null> {
    const held = await this.folder.open(file);
    const facts = { size: held?.size ?? null, hash: null, commit: null, etag: null };
    return held && offerFromDisk(join(this.folder.location, file), facts);
  }

  /** Fetches a library unless a whole one is here. */
  async pull(file: string): Promise<Offer> {
    await this.downloads.share(file, async () => {
      const held = await this.folder.open(file);
      if (held && WebAssembly.validate(await held.read(0, held.size))) return;
      await this.folder.write(file, [await download(this.prefix + file)]);
    });
    return (await this.held(file))!;
  }
}

async function download(url: string): Promise<Uint8Array> {
  const fail = (cause: string): never => {
    throw new Fault(
      'download-broken',
      `WebLLM's library did not arrive from ${url}: ${cause}. Check the network and try again.`,
    );
  };
  const brokeOff = (): never => fail('the connection failed');
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(brokeOff);
  const bytes = await response.arrayBuffer().catch(brokeOff);
  if (!response.ok) fail(`the answer was HTTP ${response.status}`);
  if (!WebAssembly.validate(bytes)) fail('it is not a whole WebAssembly module');
  return new Uint8Array(bytes);
}
