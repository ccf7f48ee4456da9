import { badInput } from '../../engine/fault.ts';

export interface TextFile {
  name: string;
  text: string;
}

// Windows' code pages for other Latin alphabets and for east Asia. They are refused and not read,
// since on a short file the detector takes a "£" for "Ł".
const RIVALS = ['cp1250', 'cp1254', 'cp1257', 'cp932', 'cp936', 'cp949', 'cp950'];
// By how much of the detector's confidence a rival must lead.
const MIN_LEAD = 0.03;
// What western text never holds, and other scripts turn into, however few their words are: a
// control, four accents or signs in a row, two of the rarest, or UTF-8 that is read bytewise.
const GARBLED = /[\x80-\x9f\ufffd]|(?:(?![«»¯·])[¡-ÿ]){4}|[ƒŒŽžŸˆ˜‰‚][ƒŒœŽžŸˆ˜‹›‰‚¡-¿]|Ã[¡-¿]|â€/;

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
  const isCodePage = text.length === bytes.length && /\P{ASCII}/u.test(text);
  if (isCodePage) {
    const includeEncodings = ['cp1252', ...RIVALS];
    const ranking = chardet.detectAll(bytes, { includeEncodings, ignoreThreshold: true });
    const own = ranking.find((guess) => guess.encoding === 'Windows-1252')?.confidence ?? 0;
    const isOutranked = ranking.some(
      (guess) => guess.encoding && guess.confidence > own + MIN_LEAD,
    );
    if (isOutranked || GARBLED.test(text)) {
      throw badInput(
        `${name} is neither UTF-8 nor Western European text (Windows-1252), so its letters would be misread. Save it as UTF-8: in Excel, as "CSV UTF-8" or as a workbook.`,
      );
    }
  }
  // Some exports pad a field with NULs.
  return text.replaceAll('\0', '').replace(/\r\n?/g, '\n');
}
