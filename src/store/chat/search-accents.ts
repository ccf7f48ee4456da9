/** Letters that do not come apart into a plain one and a mark. */
const PLAIN_LETTERS: Record<string, string> = {
  æ: 'ae',
  đ: 'd',
  ı: 'i',
  ł: 'l',
  ø: 'o',
  œ: 'oe',
  ß: 'ss',
};
const WHOLE_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'giu');
// The Greek iota below a letter is spared, because in capitals it is a letter of its own.
const ACCENT = /[\u0300-\u0344]|[\u0346-\u036f]/g;

/** "Zoë" as "Zoe", and "Søren" as "Soren". Marks that other scripts need, such as Japanese, stay. */
export function withoutAccents(text: string): string {
  return text
    .normalize('NFD')
    .replace(ACCENT, '')
    .normalize()
    .replace(WHOLE_LETTER, (letter) => {
      const lower = letter.toLowerCase();
      return letter === lower ? PLAIN_LETTERS[lower] : PLAIN_LETTERS[lower].toUpperCase();
    });
}
