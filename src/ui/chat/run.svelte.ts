import type { ReplyEvent } from '../../reflection/reply-stream.ts';
import { snapshot } from '../../reflection/stages.ts';
import type { Trace } from '../../reflection/trace.ts';
import { addMessage, updateMessage } from '../../store/chat/conversations.ts';
import { standingText, type PastTurn } from '../../store/chat/history.ts';
import type { ChatMessage } from '../../store/database.ts';
import { autosave, deleteTraces, saveStage, saveTrace, whileWriting } from '../../store/traces.ts';
import { holdChosenModels } from '../models/slots.svelte.ts';
import { attempt } from '../notices.svelte.ts';
import { preferences } from '../preferences.svelte.ts';
import { reasonToHold } from './hold.ts';
import type { prepareReply, RunOptions } from './prepare.ts';

type Reply = Awaited<ReturnType<typeof prepareReply>>;

/** One reply in the making: it waits for the models, streams, and saves as it goes. */
export class Run {
  readonly replyId = crypto.randomUUID();
  readonly question: ChatMessage;
  /** Whether the reply must pass its checks before any of it is shown. */
  readonly held = preferences.current.holdReplies;
  /** Replaced at most once a frame; null until the first stage begins. */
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
  async perform(turns: PastTurn[], options: RunOptions): Promise<boolean> {
    const models = await holdChosenModels(this.stopper.signal);
    if (!models) return true;
    try {
      // The strategies and checks are large, so they load with the first reply and not with the page.
      const { prepareReply } = await import('./prepare.ts');
      const reply = await prepareReply(models, preferences.current, options);
      return await whileWriting(this.replyId, () => this.write(reply, turns));
    } finally {
      models.release();
    }
  }

  private async write(reply: Reply, turns: PastTurn[]): Promise<boolean> {
    const { replyId: id, question, held } = this;
    const { conversationId, id: parentId } = question;
    await addMessage({ id, conversationId, parentId, role: 'assistant', text: '', held });

    const save = autosave(({ trace, stage }) => void this.save(trace, saveStage(trace, stage)));
    const onEvent = (event: ReplyEvent): void => {
      if (event.type === 'answer') return;
      save(event);
      this.frame ||= requestAnimationFrame(() => {
        // An outcome waits for the last checks, which follow it.
        if (!event.trace.outcome) this.show(event.trace);
      });
    };
    const { signal } = this.stopper;
    const trace = await reply({ turns, traceId: id, promptId: parentId, signal, onEvent });
    this.show(trace);
    const saved = await this.save(trace, saveTrace(trace));
    // Insights derives whatever is missing when it opens, so a failure here loses nothing.
    void import('../../store/insights/facts.ts')
      .then((facts) => facts.deriveFacts([id]))
      .catch(() => {});
    return saved;
  }

  private show(trace: Trace): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.trace = snapshot(trace, this.trace);
  }

  private save(trace: Trace, traceSaved: Promise<void>): Promise<boolean> {
    // The sidebar's search reads this text.
    const isHidden = (this.held && reasonToHold(trace)) || (trace.blind && !trace.outcome);
    const text = isHidden ? '' : standingText(trace, null);
    const saved = traceSaved.then(async () => {
      if (await updateMessage(trace.id, { text })) return;
      // The conversation has been deleted, in this tab or another.
      this.stop();
      await deleteTraces([trace.id]);
    });
    return attempt('save this reply', saved);
  }
}
