/** A prompt's own sentences. Each quotation is set aside, and stands as its index: «0». */
export interface OwnWords {
  sentences: string[];
  quotes: string[];
}

export const QUOTE = '«\\d+»';

// No instruction is this long, and the limit bounds the work of every pattern that reads one.
const LONGEST_SENTENCE = 600;

const QUOTED =
  /```[^]*?(?:```|$)|"""[^]*?(?:"""|$)|^>.*|`[^`\n]+`|"[^"]*"|[“„][^“”„]*[”“]|«[^«»]*»|[«»]|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,300}['’](?![\p{L}\p{N}])/gmu;
const BETWEEN_SENTENCES = /(?<=[.!?]\)?)(?<!\b(?:e\.g|i\.e|approx|vs|mrs?|ms|dr|st)\.) /i;
const LIST_MARKER = /^(?:[-*•]|\d{1,2}[.)]) /;

const MATERIAL =
  '(?:text|passage|paragraph|sentence|article|e-?mail|message|letter|review|essay|story|poem|' +
  'prompt|document|transcript|note|excerpt|snippet|draft|post|tweet|content|input|example|context)s?';
const WORK_ON =
  '(?:translat|summari[sz]|rewrit|rephras|paraphras|proofread|correct|fix|edit|improv|shorten|' +
  'simplif|classif|analy[sz]|critiqu|grad|rate|count|extract|convert|review)';
// What comes before a colon when the text after it is there to be worked on.
const SUPPLIES = new RegExp(
  `^(?:\\w+ )?${MATERIAL}$|^(?:options|database)$|(?:^|please |you )${WORK_ON}|\\b(?:this|these|following|my|here is an?|here's an?) (?:\\w+ )?${MATERIAL}\\b|\\b(?:says?|said|wrote|reads?|asked|told \\w+|means?)(?: this)?$`,
  'i',
);
const NAMES_A_VALUE =
  /\b(?:(?:the|these|following) (?:\w+ )?(?:words?|keywords?|terms?|phrases?|keys|fields|rules)|keys|(?:start|begin|end|finish|close)\b.* with\b.*)$/i;
const POINTS_BELOW = new RegExp(
  `\\b(?:(?:following|this) (?:\\w+ )?${MATERIAL}|${MATERIAL} below)\\b|^(?:please )?${WORK_ON}\\w* (?:this|the following)\\b`,
  'i',
);
const ONE_QUOTE = new RegExp(`^ ?${QUOTE}(?:[.,]? |\\.?$)`);
const ADDRESSES_THE_REPLY =
  /^(?:please )?(?:answer|reply|respond)\b|\byour (?:answer|reply|response|summary)\b/i;

/** What the writer of a prompt says, less all that they quote or supply to be worked on. */
export function ownWordsOf(prompt: string): OwnWords {
  const quotes: string[] = [];
  const masked = prompt.replace(QUOTED, (quoted: string, offset: number) => {
    const inner = quoted.slice(1, -1);
    const next = prompt.slice(offset + quoted.length, offset + quoted.length + 2);
    const closesSentence = /[.!?]$/.test(inner) && /^ \p{Lu}/u.test(next);
    return `«${quotes.push(inner.trim()) - 1}»${closesSentence ? '.' : ''}`;
  });
  const lines = masked
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').replaceAll('**', '').replaceAll('’', "'").trim());

  const sentences: string[] = [];
  for (const [index, line] of lines.entries()) {
    if (line === '') continue;
    const { own, supplies } = readLine(line);
    for (const sentence of own) sentences.push(sentence);
    if (!supplies) continue;
    let next = index + 1;
    while (lines[next] === '') next++;
    if (supplies === 'below' && ONE_QUOTE.test(lines[next] ?? '')) continue;
    // Where supplied text ends is unknown, so only a closing word about the reply counts after it.
    const last = lines.findLastIndex(Boolean);
    const isApart = lines[last - 1] === '' && (supplies === 'here' ? last > index : last > next);
    const closing = isApart && ADDRESSES_THE_REPLY.test(lines[last]) ? lines[last] : '';
    return { sentences: [...sentences, ...readLine(closing).own], quotes };
  }
  return { sentences, quotes };
}

function readLine(line: string): { own: string[]; supplies: 'here' | 'below' | null } {
  const sentences = line.replace(LIST_MARKER, '').split(BETWEEN_SENTENCES);
  const own: string[] = [];
  let pointsBelow = false;
  for (const [index, sentence] of sentences.entries()) {
    const colon = sentence.slice(0, LONGEST_SENTENCE).search(/:(?: |$)/);
    const [head, rest] = [sentence.slice(0, Math.max(0, colon)), sentence.slice(colon + 1)];
    if (SUPPLIES.test(head) && !NAMES_A_VALUE.test(head)) {
      own.push(head);
      if (ONE_QUOTE.test(rest)) continue;
      return { own, supplies: rest === '' && index === sentences.length - 1 ? 'below' : 'here' };
    }
    if (sentence.length > LONGEST_SENTENCE) continue;
    own.push(sentence);
    pointsBelow ||= POINTS_BELOW.test(sentence) && !sentence.includes('«');
  }
  return { own, supplies: pointsBelow ? 'below' : null };
}
