import { displayName } from '../../models/catalogue.ts';
import { Fault } from '../../reflection/fault.ts';
import type { LanguageModel, Message, ModelInfo, Token } from '../../reflection/model.ts';
import { freshSeed } from '../../reflection/random.ts';
import type { ReplyRequest } from '../../reflection/reply.ts';
import type { TraceEvent } from '../../reflection/session.ts';
import type { Trace } from '../../reflection/trace.ts';
import { autosave } from '../../store/autosave.ts';
import { addMessage, updateMessage } from '../../store/conversations.ts';
import type { ChatMessage } from '../../store/message-tree.ts';
import { deleteTraces, saveStage, saveTrace, whileWriting } from '../../store/traces.ts';
import { holdChosenModels } from '../models/slots.svelte.ts';
import { attempt } from '../notices.svelte.ts';
import { preferences } from '../preferences.svelte.ts';
import { standingText } from './history.ts';
import { snapshot } from './snapshot.ts';

export interface RunOptions {
  /** Samples with a new seed, where a first reply is greedy. */
  sampled?: boolean;
  /** Tokens that the draft starts with, and the model whose vocabulary they come from. */
  lead?: { tokens: Token[]; model: ModelInfo };
}

/** One reply in the making: it waits for the models, streams, and saves as it goes. */
export class Run {
  readonly replyId = crypto.randomUUID();
  readonly question: ChatMessage;
  /** Replaced at most once a frame; null until the draft begins. */
  trace = $state.raw<Trace | null>(null);
  private readonly stopper = new AbortController();
  private frame = 0;

  constructor(question: ChatMessage) {
    this.question = question;
  }

  stop(): void {
    this.stopper.abort();
  }

  /** Resolves with false where the reply could not be saved. */
  async perform(messages: Message[], options: RunOptions): Promise<boolean> {
    const models = await holdChosenModels(this.stopper.signal);
    if (!models) return true;
    try {
      const { generator, critic } = models;
      const request = { ...chosenSettings(generator, options), messages, generator, critic };
      return await whileWriting(this.replyId, () => this.write(request));
    } finally {
      models.release();
    }
  }

  private async write(request: ReplyRequest): Promise<boolean> {
    // The code checks are large, so they load with the first reply and not with the page.
    const { reply } = await import('../../reflection/reply.ts');
    const { replyId: id, question } = this;
    const { conversationId, id: parentId } = question;
    await addMessage({ id, conversationId, parentId, role: 'assistant', text: '' });

    const save = autosave(({ trace, stage }) => void this.save(trace, saveStage(trace, stage)));
    const onEvent = (event: TraceEvent): void => {
      save(event);
      this.frame ||= requestAnimationFrame(() => this.show(event.trace));
    };
    const { signal } = this.stopper;
    const trace = await reply({ ...request, traceId: id, promptId: parentId, signal, onEvent });
    this.show(trace);
    return this.save(trace, saveTrace(trace));
  }

  private show(trace: Trace): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.trace = snapshot(trace, this.trace);
  }

  private save(trace: Trace, traceSaved: Promise<void>): Promise<boolean> {
    const saved = traceSaved.then(async () => {
      if (await updateMessage(trace.id, { text: standingText(trace, null) })) return;
      // The conversation has been deleted, in this tab or another.
      this.stop();
      await deleteTraces([trace.id]);
    });
    return attempt('save this reply', saved);
  }
}

function chosenSettings(
  { info }: LanguageModel,
  { sampled, lead }: RunOptions,
): Omit<ReplyRequest, 'messages' | 'generator'> {
  if (lead && (lead.model.id !== info.id || lead.model.revision !== info.revision)) {
    const name = displayName(lead.model.id);
    throw new Fault('bad-input', `Only ${name} can go on from its own tokens. Load it first.`);
  }
  const { strategy, maxTokens, rounds, threshold, feedback, temperature, topK, topP } =
    preferences.current;
  return {
    strategy,
    settings: { maxTokens, rounds, threshold, feedback },
    lead: lead?.tokens,
    ...(sampled && { seed: freshSeed(), sampling: { temperature, topK, topP } }),
  };
}
