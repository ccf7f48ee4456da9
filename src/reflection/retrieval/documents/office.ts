import { zipSync } from 'fflate';
import JSZip from 'jszip';
import { badInput, Fault } from '../../../engine/fault.ts';

/** A Word or Excel file, as the XML parts of its zip archive. Pictures and macros stay packed. */
export interface OfficePackage {
  kind: keyof typeof MAX_UNPACKED_MEGABYTES;
  parts: Record<string, Uint8Array>;
}

/** Word's XML is read as a tree, which takes more memory than a sheet's rows. */
const MAX_UNPACKED_MEGABYTES = { word: 30, excel: 100 };
const MAX_PARTS = 5000;

/** JSZip documents this method, and its types leave it out. */
type Entry = JSZip.JSZipObject & {
  internalStream(type: 'uint8array'): JSZip.JSZipStreamHelper<Uint8Array>;
};

/** Null if the archive is neither a Word nor an Excel file. */
export async function openPackage(name: string, bytes: Uint8Array): Promise<OfficePackage | null> {
  try {
    const zip = await JSZip.loadAsync(bytes);
    const has = (path: RegExp): boolean => zip.file(path).length > 0;
    if (!has(/^(?:word\/document|xl\/workbook)\d*\.xml$/i)) return null;
    const kind = has(/^word\//i) ? 'word' : 'excel';
    const entries = zip.file(/\.(?:xml|rels)$/i) as Entry[];
    const tooLarge = badInput(
      `${name} unpacks to more than the limit of ${MAX_UNPACKED_MEGABYTES[kind]} MB, pictures aside, or ${MAX_PARTS.toLocaleString('en')} parts. Use a part of it.`,
    );
    if (entries.length > MAX_PARTS) throw tooLarge;
    const parts: OfficePackage['parts'] = {};
    let room = MAX_UNPACKED_MEGABYTES[kind] * 1e6;
    for (const entry of entries) {
      const part = await unpack(entry, room);
      if (!part) throw tooLarge;
      parts[entry.name] = part;
      room -= part.length;
    }
    return { kind, parts };
  } catch (error) {
    throw damagedPackage(name, error);
  }
}

/**
 * Zips the measured parts without compression, so that a library cannot inflate more than the
 * limit.
 */
export function repack({ parts }: OfficePackage): Uint8Array<ArrayBuffer> {
  return zipSync(parts, { level: 0 }) as Uint8Array<ArrayBuffer>;
}

export function damagedPackage(name: string, error: unknown): Fault {
  if (error instanceof Fault) return error;
  return badInput(`${name} is damaged or cut off. Download or save it again.`, error);
}

/** Counts the bytes as they come, since an archive can lie about its sizes. Null past `room`. */
function unpack(entry: Entry, room: number): Promise<Uint8Array | null> {
  return new Promise((resolve, reject) => {
    const stream = entry.internalStream('uint8array');
    const chunks: Uint8Array[] = [];
    let size = 0;
    stream.on('data', (chunk) => {
      size += chunk.length;
      if (size <= room) return void chunks.push(chunk);
      stream.pause();
      resolve(null);
    });
    stream.on('error', reject);
    stream.on('end', () => {
      const whole = new Uint8Array(size);
      chunks.reduce((at, chunk) => (whole.set(chunk, at), at + chunk.length), 0);
      resolve(whole);
    });
    stream.resume();
  });
}
