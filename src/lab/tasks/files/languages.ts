const NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
const CODE = /^(?:sentence_)?([a-z]{2,3})(?:[-_](?:[a-z]{2}|[a-z]{4}))?$/i;
// Each is also the code of a language, but in a file's name it hardly ever means that.
const NOT_LANGUAGES = new Set(['src', 'ref', 'tgt', 'dev', 'txt', 'new', 'raw']);

/** "German" for "de", "deu", "de-AT" or "deu_Latn". */
export function languageOfCode(code: string): string | undefined {
  const language = CODE.exec(code)?.[1].toLowerCase();
  return language && !NOT_LANGUAGES.has(language) ? NAMES.of(language) : undefined;
}

/** As in "news-ref.deu.txt", "train.de" and "deu_Latn.devtest". */
export function languageOfFile(path: string): string | undefined {
  const parts = path.slice(path.lastIndexOf('/') + 1).split('.');
  return parts.map(languageOfCode).findLast(Boolean);
}

/** The language of "translation.de", "de" or "German". */
export function languageOfColumn(column: string): string | undefined {
  const name = column.replace(/^translation\./i, '');
  // Alone, these two head a column of row numbers, not of Indonesian or Norwegian.
  if (/^(id|no)$/i.test(column)) return undefined;
  return languageOfCode(name) ?? namesInEnglish().get(name.toLowerCase());
}

let byName: Map<string, string> | undefined;

function namesInEnglish(): Map<string, string> {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  return (byName ??= new Map(
    letters
      .flatMap((first) => letters.flatMap((second) => NAMES.of(first + second) ?? []))
      .map((name) => [name.toLowerCase(), name]),
  ));
}
