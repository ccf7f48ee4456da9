import { badInput } from '../engine/fault.ts';

export interface TextFile {
  name: string;
  text: string;
}

/**
 * The text of a file that a person saved, as UTF-8, UTF-16 or Windows-1252, with no byte-order mark
 * and with every line ending as "\n". Every reader of text calls this.
 */
export async function decodeText(name: string, bytes: Uint8Array): Promise<string> {
  const [{ chardet }, { legacyHookDecode }] = await Promise.all([
    import('jschardet'),
    import('@exodus/bytes/encoding-lite.js'),
  ]);
  const detector = new chardet.UniversalDetector({
    // Given more code pages, it takes a short file's "£" for "Ł" or "Ј".
    includeEncodings: ['utf-8', 'cp1252'],
    maxBytes: bytes.length + 1,
  });
  // A line break goes first, or a text that opens with "BMI" would pass for a bitmap.
  detector.feed(Uint8Array.of(0x0a));
  detector.feed(bytes);
  const { encoding } = detector.close();
  const text = legacyHookDecode(bytes, encoding ?? undefined);
  if (!encoding && text.includes('\0')) {
    throw badInput(`${name} holds binary data, not text. If it is text, save it as UTF-8.`);
  }
  // Some exports pad a field with NULs.
  return text.replaceAll('\0', '').replace(/\r\n?/g, '\n');
}
