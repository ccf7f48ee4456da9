import { messageOf } from '../../engine/fault.ts';
import { judgeWhenIdle, type JudgeActivity } from '../../store/insights/judgements.ts';
import { pendingReplies } from '../chat/state.svelte.ts';
import { critic, generator } from '../models/slots.svelte.ts';
import { preferences } from '../preferences.svelte.ts';

/** Judges with a model that chat has loaded already, so it never downloads one. */
class IdleJudge {
  private readonly slot = $derived(critic.state.status === 'empty' ? generator : critic);
  readonly model = $derived(this.slot.state.status === 'ready' ? this.slot.state.model : null);
  activity = $state<JudgeActivity>('idle');
  fault = $state<string | null>(null);
  private readonly isOn = $derived(preferences.current.judgeWhenIdle);
  private readonly isChatting = $derived(pendingReplies.size > 0);
  private wakeCount = $state(0);

  /** Looks again for replies to judge. */
  wake(): void {
    this.wakeCount++;
  }

  /** Loads the model again, since a fault may have ended its worker. */
  retry(): void {
    const { slot } = this;
    if (slot.state.status === 'ready') void slot.load(slot.state.spec).then(() => this.wake());
  }

  /** Runs as an effect: starts judging if that is allowed, and returns a function that stops it. */
  start(): () => void {
    void this.wakeCount;
    const { model, isOn, isChatting } = this;
    const stop = new AbortController();
    this.fault = null;
    this.activity = isChatting ? 'giving-way' : 'idle';
    if (model && isOn && !isChatting) {
      const { signal } = stop;
      judgeWhenIdle(model, signal, (activity) => (this.activity = activity)).catch(
        (error: unknown) => {
          if (!signal.aborted) [this.fault, this.activity] = [messageOf(error), 'idle'];
        },
      );
    }
    return () => stop.abort();
  }
}

export const idleJudge = new IdleJudge();

// The judge outlives the Insights screen, so its effect belongs to this module.
$effect.root(() => {
  $effect(() => idleJudge.start());
});
