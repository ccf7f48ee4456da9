import { badInput } from '../../engine/fault.ts';

export interface TextFile {
  name: string;
  text: string;
}

/**
 * Windows' code pages for other Latin alphabets and for east Asia. They are refused instead of read,
 * because on a short file the detector takes "£" for "Ł".
 */
const OTHER_CODE_PAGES = ['cp1250', 'cp1254', 'cp1257', 'cp932', 'cp936', 'cp949', 'cp950'];
/** How much more confidence the detector must have in one of those than in Windows-1252. */
const MIN_LEAD = 0.03;
/**
 * What other scripts turn into, however short the text: a control character, four accents or signs in
 * a row, two of the rarest signs, or UTF-8 that is read byte by byte.
 */
const GARBLED = /[\x80-\x9f\ufffd]|(?:(?![«»¯·])[¡-ÿ]){4}|[ƒŒŽžŸˆ˜‰‚][ƒŒœŽžŸˆ˜‹›‰‚¡-¿]|Ã[¡-¿]|â€/;

/** Some exports pad a field with a NUL, so a few control characters do not make a file binary. */
const MAX_CONTROL_SHARE = 0.05;

/**
 * The text of a file that was saved as UTF-8, UTF-16 or Windows-1252, with no byte-order mark and
 * with "\n" for every line ending. Throws a fault for any other file.
 */
export async function decodeText(name: string, bytes: Uint8Array): Promise<string> {
  const unicode = decodeUnicode(bytes);
  // Without `stream`, some versions of Node decode this as Latin-1, which has no "€".
  const text = unicode ?? new TextDecoder('windows-1252').decode(bytes, { stream: true });
  if (text.includes('\0') && controlShare(text) > MAX_CONTROL_SHARE) {
    throw badInput(`${name} holds binary data, not text. If it is text, save it as UTF-8.`);
  }
  if (unicode === null && (GARBLED.test(text) || (await isOtherCodePage(bytes)))) {
    throw badInput(
      `${name} is neither UTF-8 nor Western European text (Windows-1252), so its letters would be misread. Save it as UTF-8: in Excel, as "CSV UTF-8" or as a workbook.`,
    );
  }
  return text.replaceAll('\0', '').replace(/\r\n?/g, '\n');
}

/** Null if the bytes have no byte-order mark and are not valid UTF-8. */
function decodeUnicode(bytes: Uint8Array): string | null {
  const marks = { '255,254': 'utf-16le', '254,255': 'utf-16be', '239,187,191': 'utf-8' };
  const start = bytes.subarray(0, 3).join();
  const marked = Object.entries(marks).find(([mark]) => start.startsWith(mark))?.[1];
  try {
    return new TextDecoder(marked, { fatal: !marked }).decode(bytes);
  } catch {
    return null;
  }
}

function controlShare(text: string): number {
  return 1 - text.replace(/[^\P{Cc}\t\n\r]+/gu, '').length / text.length;
}

/**
 * Croatian, Hungarian or Romanian reads as plausible Windows-1252 with wrong accents, which only a
 * statistical detector notices. The detector is large, so no Unicode file loads it.
 */
async function isOtherCodePage(bytes: Uint8Array): Promise<boolean> {
  const { chardet } = await import('jschardet');
  const includeEncodings = ['cp1252', ...OTHER_CODE_PAGES];
  const ranking = chardet.detectAll(bytes, { includeEncodings, ignoreThreshold: true });
  const western = ranking.find(({ encoding }) => encoding === 'Windows-1252')?.confidence ?? 0;
  return ranking.some(({ encoding, confidence }) => encoding && confidence > western + MIN_LEAD);
}
