/** The headers that each role goes by, likeliest first, as `keyOf` writes them. */
const NAMES = {
  input:
    'question questiontext instruction prompt problem input inputs text review sentence source src query q messages frage pregunta',
  context: 'body context passage story code',
  target:
    'target targets correctanswer expectedanswer goldanswer finalanswer answeraliases answer answers answerstext answerkey ideal expected expectedoutput gold groundtruth label sentiment class reference references translation tgt output solution response completion query sql a antwort respuesta réponse',
  choices: 'choices choicestext options',
  id: 'id uniqueid questionid sampleid',
  database: 'dbid database db',
  language: 'targetlanguage language lang',
};
export type Role = keyof typeof NAMES;

const KNOWN = new Set([NAMES.input, NAMES.target].join(' ').split(' '));

/** A header without its letter case, spacing and punctuation. */
export function keyOf(header: string): string {
  return header
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export function isKnownHeader(header: string): boolean {
  return KNOWN.has(keyOf(header));
}

/** The columns that could play a role, likeliest first. */
export function columnsFor(role: Role, columns: readonly string[]): string[] {
  const keys = columns.map(keyOf);
  return NAMES[role].split(' ').flatMap((name) => columns.filter((_, i) => keys[i] === name));
}

/** Columns that each hold one option: "A", "B" ..., "Option 1" ... or "choice_a" ... */
export function optionColumns(columns: readonly string[]): string[] {
  const options = columns.filter((name) => /^((option|choice)[a-j\d]|[a-j])$/.test(keyOf(name)));
  return options.length >= 2 ? options : [];
}
