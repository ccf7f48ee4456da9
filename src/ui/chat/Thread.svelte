<script lang="ts">
  import { turnsUpTo, type Turn } from '../../store/message-tree.ts';
  import { slotsInUse } from '../models/slots.svelte.ts';
  import SlotStatus from '../models/SlotStatus.svelte';
  import { hrefOf } from '../shell/router.svelte.ts';
  import { answer } from './actions.ts';
  import AssistantTurn from './AssistantTurn.svelte';
  import type { Run } from './run.svelte.ts';
  import Scroller from './Scroller.svelte';
  import UserTurn from './UserTurn.svelte';

  let { turns, run }: { turns: Turn[]; run: Run | undefined } = $props();

  // A reply that has not begun takes the place of whatever follows its question.
  const awaited = $derived(
    run !== undefined &&
      !run.trace &&
      turns.every(({ message }) => message.id !== run.replyId) &&
      turns.some(({ message }) => message.id === run.question.id),
  );
  const shown = $derived(run && awaited ? turnsUpTo(turns, run.question.id) : turns);
  const last = $derived(shown.at(-1)?.message);
  const blocking = $derived(
    slotsInUse().filter((slot) =>
      awaited ? slot.blocksReplies : slot.needsAttention && slot.state.spec,
    ),
  );
</script>

<Scroller streaming={run !== undefined}>
  <!-- Keyed by position, so that the branch switch keeps focus as it changes the message. -->
  {#each shown as turn, index (index)}
    {#if turn.message.role === 'user'}
      <UserTurn {turn} busy={run !== undefined} />
    {:else}
      <AssistantTurn {turn} question={shown[index - 1].message} {run} />
    {/if}
  {/each}

  {#each blocking as target (target.role)}<SlotStatus {target} />{/each}
  {#if awaited && blocking.length > 0}
    <p role="status">
      Your message is saved, and will be answered as soon as a model is ready. Meanwhile, you can
      <a href={hrefOf('recorded')}>explore recorded replies</a>.
    </p>
  {:else if !run && last?.role === 'user'}
    <p>
      This message has no reply yet.
      <button class="button small" onclick={() => answer(last)}>Answer it</button>
    </p>
  {/if}
</Scroller>

<style>
  p {
    margin: 0;
    color: var(--ink-soft);
    font-size: 0.875rem;
  }

  button {
    margin-left: 0.5rem;
  }
</style>
