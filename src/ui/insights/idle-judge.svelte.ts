import { messageOf } from '../../engine/fault.ts';
import type { LanguageModel } from '../../engine/model.ts';
import { judgeTrace } from '../../lab/insights/judge.ts';
import { turnsBefore } from '../../store/chat/trace-origin.ts';
import { saveJudgement, unjudgedIds } from '../../store/insights/judgements.ts';
import { runningIds } from '../../store/runs/runs.ts';
import { loadTrace } from '../../store/traces.ts';
import { pendingReplies } from '../chat/state.svelte.ts';
import { critic, generator } from '../models/slots.svelte.ts';
import { preferences } from '../preferences.svelte.ts';

const LOCK = 'second-thought:judge';
/** How long nothing must have run before the judge begins. */
const QUIET_MS = 2000;

/** Judges with a model that chat has loaded already, so it never downloads one. */
class IdleJudge {
  private readonly slot = $derived(critic.state.status === 'empty' ? generator : critic);
  readonly model = $derived(this.slot.state.status === 'ready' ? this.slot.state.model : null);
  activity = $state<'idle' | 'judging' | 'giving-way'>('idle');
  fault = $state<string | null>(null);
  private readonly isOn = $derived(preferences.current.judgeWhenIdle);
  private readonly isChatting = $derived(pendingReplies.size > 0);
  private wakings = $state(0);

  /** Looks again for replies to judge. */
  wake(): void {
    this.wakings++;
  }

  /** After a fault, which may have ended the model's worker. */
  retry(): void {
    const { slot } = this;
    if (slot.state.status === 'ready') void slot.load(slot.state.spec).then(() => this.wake());
  }

  /** For an effect: it works while it may, and what this returns stops it at once. */
  start(): () => void {
    void this.wakings;
    const { model, isOn, isChatting } = this;
    const stop = new AbortController();
    this.fault = null;
    this.activity = isChatting ? 'giving-way' : 'idle';
    if (model && isOn && !isChatting) {
      const { signal } = stop;
      navigator.locks
        .request(LOCK, { signal }, () => this.judgeAll(model, signal))
        .catch((error: unknown) => {
          if (!signal.aborted) [this.fault, this.activity] = [messageOf(error), 'idle'];
        });
    }
    return () => stop.abort();
  }

  private async judgeAll(model: LanguageModel, signal: AbortSignal): Promise<void> {
    await pause(signal);
    for (const id of await unjudgedIds()) {
      // An experiment times its own stages, which a judge beside it would slow.
      while ((await runningIds()).length > 0) {
        this.activity = 'giving-way';
        await pause(signal);
      }
      const [trace, turns] = await Promise.all([loadTrace(id), turnsBefore(id)]);
      signal.throwIfAborted();
      if (!trace || !turns) continue;
      this.activity = 'judging';
      await saveJudgement(await judgeTrace(model, trace, trace.messages ?? turns, signal));
    }
    if (!signal.aborted) this.activity = 'idle';
  }
}

async function pause(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
  signal.throwIfAborted();
}

export const idleJudge = new IdleJudge();

// It outlives the Insights screen, and so starts with this module.
$effect.root(() => {
  $effect(() => idleJudge.start());
});
