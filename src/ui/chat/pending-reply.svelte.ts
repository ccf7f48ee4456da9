import { snapshot } from '../../reflection/stages.ts';
import type { Trace } from '../../reflection/trace.ts';
import type { PastTurn } from '../../store/chat/history.ts';
import type { ChatReplyOptions } from '../../store/chat/reply.ts';
import type { ChatMessage } from '../../store/database.ts';
import { holdChosenModels } from '../models/slots.svelte.ts';
import { attempt } from '../notices.svelte.ts';
import { preferences } from '../preferences.svelte.ts';
import { narrator } from './narrator.ts';

// Nobody reads faster, and each redraw takes time from a model that runs on the same cores.
const REDRAW_MS = 80;

/** A reply that is under way: it waits for the models, and then streams. */
export class PendingReply {
  readonly replyId = crypto.randomUUID();
  readonly question: ChatMessage;
  /** Whether the reply must pass its checks before any of it is shown. */
  readonly held = preferences.current.holdReplies;
  /** This is null until the first stage begins, and is then replaced at most once in `REDRAW_MS`. */
  trace = $state.raw<Trace | null>(null);
  /** What a screen reader has been told of the reply so far. */
  narration = $state.raw<string[]>([]);
  private readonly narrate = narrator(this.held);
  private readonly controller = new AbortController();
  private redraw?: ReturnType<typeof setTimeout>;
  private shownAt = -Infinity;

  constructor(question: ChatMessage) {
    this.question = question;
  }

  stop(): void {
    this.controller.abort();
  }

  /** Resolves with false if the reply could not be saved. */
  async write(turns: PastTurn[], options: ChatReplyOptions): Promise<boolean> {
    const { replyId, question, held, controller } = this;
    const models = await holdChosenModels(controller.signal);
    if (!models) return true;
    try {
      // The strategies and checks are large, so they load with the first reply and not with the page.
      const { writeChatReply } = await import('../../store/chat/reply.ts');
      return await writeChatReply({
        ...options,
        ...{ replyId, question, held, controller, turns, models, attempt },
        preferences: preferences.current,
        onProgress: (trace) => {
          // An outcome is shown only at the finish, because the last checks come after it.
          const wait = this.shownAt + REDRAW_MS - performance.now();
          this.redraw ??= setTimeout(() => trace.outcome || this.show(trace), Math.max(0, wait));
        },
        onFinish: (trace) => this.show(trace),
      });
    } finally {
      models.release();
    }
  }

  private show(trace: Trace): void {
    clearTimeout(this.redraw);
    this.redraw = undefined;
    this.shownAt = performance.now();
    this.trace = snapshot(trace, this.trace);
    const lines = this.narrate(this.trace);
    if (lines.length > 0) this.narration = [...this.narration, ...lines];
  }
}
