import { join } from 'node:path';
import { MLC_LIBRARY_PREFIX } from '../../src/engine/external/webllm/builds.ts';
import { downloadMlcLibrary } from '../../src/engine/external/webllm/install.ts';
import { checksum } from '../../src/engine/checksum.ts';
import { DiskFolder } from '../../src/engine/hosts/node/disk-folder.ts';
import { InFlight } from './in-flight.ts';
import { offerFromDisk, type Offer } from './send-file.ts';
import { crossesLink } from '../../src/engine/hosts/node/hub-cache.ts';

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
      await this.folder.write(file, [await downloadMlcLibrary(this.prefix + file)]);
    });
    return (await this.held(file))!;
  }
}
