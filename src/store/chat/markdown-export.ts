// Exports a chat's open branch as Markdown, for a user to read.
import type { Token } from 'marked';
import { draftOf, endingOf, isCutShort, nameOf } from '../../reflection/stages.ts';
import { lex, type Lexeme } from '../../reflection/text/markdown.ts';
import { fullText, type Stage, type StageKind, type Trace } from '../../reflection/trace.ts';
import { chosenText, reasonToHold } from './history.ts';
import { branchThrough } from './message-tree.ts';
import type { ExportedConversation, ExportedMessage } from './transfer.ts';

/** The attempts of a vote and the steps of a search are only in the JSON export. */
const EXPORTED_STAGES: StageKind[] = [
  'think',
  'draft',
  'critique',
  'judge',
  'tally',
  'compare',
  'revise',
];

export function conversationMarkdown(conversation: ExportedConversation): string {
  const { id: conversationId, title, createdAt, throughId, messages } = conversation;
  const nodes = messages.map((message, sequence) => ({ ...message, conversationId, sequence }));
  const branch = branchThrough(nodes, throughId).map(({ message }) => messages[message.sequence]);
  const day = new Date(createdAt).toLocaleDateString('en-GB', { dateStyle: 'long' });
  const rest = branch.length < messages.length ? ' Its other branches are left out.' : '';
  const parts = [
    `# ${plainLine(title)}`,
    `A chat in Second Thought, begun on ${day}.${rest}`,
    ...branch.flatMap((message) =>
      message.role === 'user' ? ['## You', inertMarkdown(message.text)] : replyParts(message),
    ),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function replyParts({ trace, text, chosenId, held, ratings }: ExportedMessage): string[] {
  if (!trace) return ['## Reply', inertMarkdown(text)];
  const shown = trace.stages.find(({ id }) => id === (chosenId ?? trace.answerId));
  const model = (shown ?? draftOf(trace))?.model;
  const heading = model ? `## Reply by ${plainLine(model.id)}` : '## Reply';
  const hold = held && reasonToHold(trace);
  if (hold) return [heading, remark(hold)];

  const remarksOn = (stage: Stage): string[] =>
    [
      ...(isCutShort(stage) ? [`${endingOf(stage)}.`] : []),
      ...trace.findings
        .filter(({ stageId }) => stageId === stage.id)
        .map(({ message }) => `Code found: ${message}`),
      ...ratings
        .filter(({ stageId }) => stageId === stage.id)
        .map(({ thumb, note }) => `You rated this ${thumb === 'up' ? 'good' : 'bad'}. ${note}`),
    ].map(remark);

  return [
    heading,
    inertMarkdown(chosenText(trace, chosenId)),
    ...(shown ? remarksOn(shown) : []),
    '### What reflection did',
    plainLine(trace.fault?.message ?? trace.outcome?.reason ?? 'The reply was not yet finished.'),
    shown && chosenId ? `You chose the ${nameOf(shown, trace).toLowerCase()}, which is above.` : '',
    ...otherStages(trace, shown).flatMap((stage) => [
      `#### ${nameOf(stage, trace)}`,
      inertMarkdown(fullText(stage)),
      ...remarksOn(stage),
    ]),
  ];
}

function otherStages({ stages }: Trace, shown: Stage | undefined): Stage[] {
  return stages.filter(
    (stage) => stage !== shown && EXPORTED_STAGES.includes(stage.stage) && fullText(stage).trim(),
  );
}

function remark(text: string): string {
  return `> ${plainLine(text)}`;
}

/** Even at four bytes a character, this is within the 255 bytes that file systems allow. */
const MAX_NAME_LENGTH = 50;

/** A file name made of the title's words. The prefix "chat" rules out reserved names such as CON. */
export function fileNameOf(title: string, extension: string): string {
  const words =
    title
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const stem = [...['chat', ...words].join('-')].slice(0, MAX_NAME_LENGTH).join('');
  return `${stem.replace(/-$/, '')}.${extension}`;
}

/** Syntax that the app shows as text, but another viewer may take for a tag, a link or code. */
const RISKY_SYNTAX = /<[a-z/!?]|!\[|\][(:]|`|~~~/gi;
const WEB_URL = /^https?:\/\//i;

/**
 * Markdown in which nothing runs, fetches or spills into what follows, in any viewer. A block that
 * might is kept word for word, as code.
 */
export function inertMarkdown(source: string): string {
  const blocks = lex(source).filter(({ type }) => type !== 'space');
  return blocks
    .map((block) => {
      // A reply that was cut off may have left its fence open.
      if (block.type === 'code') return fenced(block.text, /^[\w+#-]*/.exec(block.lang ?? '')![0]);
      const raw = block.raw.trimEnd();
      return countRisky(raw) > countHarmlessIn(block) ? fenced(raw, 'text') : raw;
    })
    .join('\n\n');
}

/** Makes one line of the text, and escapes everything that Markdown would act on. */
function plainLine(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  // A web address just before a tag would swallow its backslash.
  return line.replace(/[\\`*_~#&[\]]/g, '\\$&').replaceAll('<', '&lt;');
}

function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

function countRisky(text: string): number {
  return text.match(RISKY_SYNTAX)?.length ?? 0;
}

/** Counts the risky syntax that is in code or makes a web link, which every viewer reads alike. */
function countHarmless(lexemes: Token[]): number {
  return (lexemes as Lexeme[]).reduce((sum, lexeme) => sum + countHarmlessIn(lexeme), 0);
}

function countHarmlessIn(lexeme: Lexeme): number {
  switch (lexeme.type) {
    case 'codespan':
      // A tag at the start of a line would end the paragraph, and the span with it.
      return lexeme.raw.includes('\n') ? 0 : countRisky(lexeme.raw);
    case 'code':
      return lexeme.codeBlockStyle === 'indented' ? 0 : countRisky(lexeme.raw);
    case 'link':
      // Its one match is "](" or "<h", unless it is a bare address.
      return (
        Number(/^[[<]/.test(lexeme.raw) && WEB_URL.test(lexeme.href)) + countHarmless(lexeme.tokens)
      );
    case 'list':
      return countHarmless(lexeme.items);
    case 'table':
      return countHarmless([lexeme.header, ...lexeme.rows].flat().flatMap(({ tokens }) => tokens));
    default:
      return countHarmless('tokens' in lexeme ? (lexeme.tokens ?? []) : []);
  }
}
