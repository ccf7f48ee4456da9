import type { WholeConversation, WholeMessage } from '../../store/chat/conversation-file.ts';
import { fullText, type Stage, type StageKind, type Trace } from '../../reflection/trace.ts';
import { branchThrough } from '../../store/chat/message-tree.ts';
import { standingText } from '../chat/history.ts';
import { reasonToHold } from '../chat/hold.ts';
import { draftOf, endingOf, isCutShort, nameOf } from '../components/trace/stages.ts';
import { inertMarkdown, plainLine } from './inert-markdown.ts';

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
