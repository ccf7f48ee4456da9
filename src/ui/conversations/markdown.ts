import type { Token } from 'marked';
import { draftOf, endingOf, isCutShort, nameOf } from '../../reflection/stages.ts';
import { lex, type Lexeme } from '../../reflection/text/markdown.ts';
import { fullText, type Stage, type StageKind, type Trace } from '../../reflection/trace.ts';
import type { WholeConversation, WholeMessage } from '../../store/chat/conversation-file.ts';
import { standingText } from '../../store/chat/history.ts';
import { branchThrough } from '../../store/chat/message-tree.ts';
import { reasonToHold } from '../chat/hold.ts';

/** What the app shows as text, but another viewer may take for a tag, a link or the start of code. */
const LIVE = /<[a-z/!?]|!\[|\][(:]|`|~~~/gi;
const WEB_ADDRESS = /^https?:\/\//i;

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
      return liveSigns(raw) > harmlessSignsIn(block) ? fenced(raw, 'text') : raw;
    })
    .join('\n\n');
}

/** One line, with no sign that Markdown would act on. */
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

function liveSigns(text: string): number {
  return text.match(LIVE)?.length ?? 0;
}

/** Those that stand in code or make a link to the web, which every viewer reads as the app does. */
function harmlessSigns(lexemes: Token[]): number {
  return (lexemes as Lexeme[]).reduce((sum, lexeme) => sum + harmlessSignsIn(lexeme), 0);
}

function harmlessSignsIn(lexeme: Lexeme): number {
  switch (lexeme.type) {
    case 'codespan':
      // A tag at the start of a line would end the paragraph, and the span with it.
      return lexeme.raw.includes('\n') ? 0 : liveSigns(lexeme.raw);
    case 'code':
      return lexeme.codeBlockStyle === 'indented' ? 0 : liveSigns(lexeme.raw);
    case 'link':
      // Its one sign is "](" or "<h", unless it is a bare address.
      return (
        Number(/^[[<]/.test(lexeme.raw) && WEB_ADDRESS.test(lexeme.href)) +
        harmlessSigns(lexeme.tokens)
      );
    case 'list':
      return harmlessSigns(lexeme.items);
    case 'table':
      return harmlessSigns([lexeme.header, ...lexeme.rows].flat().flatMap(({ tokens }) => tokens));
    default:
      return harmlessSigns('tokens' in lexeme ? (lexeme.tokens ?? []) : []);
  }
}

/** The single attempts and steps of a vote or a search are left to the JSON. */
const TOLD: StageKind[] = ['think', 'draft', 'critique', 'judge', 'tally', 'compare', 'revise'];

/** The open branch, for a person to read. */
export function conversationMarkdown(conversation: WholeConversation): string {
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

function replyParts({ trace, text, chosenId, held, ratings }: WholeMessage): string[] {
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
    inertMarkdown(standingText(trace, chosenId)),
    ...(shown ? remarksOn(shown) : []),
    '### What reflection did',
    plainLine(trace.fault?.message ?? trace.outcome?.reason ?? 'The reply was not yet finished.'),
    shown && chosenId ? `You chose the ${nameOf(shown, trace).toLowerCase()}, which is above.` : '',
    ...othersTold(trace, shown).flatMap((stage) => [
      `#### ${nameOf(stage, trace)}`,
      inertMarkdown(fullText(stage)),
      ...remarksOn(stage),
    ]),
  ];
}

function othersTold({ stages }: Trace, shown: Stage | undefined): Stage[] {
  return stages.filter(
    (stage) => stage !== shown && TOLD.includes(stage.stage) && fullText(stage).trim(),
  );
}

function remark(text: string): string {
  return `> ${plainLine(text)}`;
}

// At four bytes each, well within the 255 that file systems allow.
const MOST_CHARACTERS = 50;

/** The title's words, in any script. The first word keeps it from being a reserved name such as CON. */
export function fileNameOf(title: string, extension: string): string {
  const words =
    title
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const stem = [...['chat', ...words].join('-')].slice(0, MOST_CHARACTERS).join('');
  return `${stem.replace(/-$/, '')}.${extension}`;
}
