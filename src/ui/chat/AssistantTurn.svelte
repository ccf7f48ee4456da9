<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { tick, untrack } from 'svelte';
  import { isSealed, type Thumb } from '../../lab/insights/blind.ts';
  import { fullText, type Stage, type Trace } from '../../reflection/trace.ts';
  import type { ChatMessage } from '../../store/database.ts';
  import { rateBlind, reveal } from '../../store/chat/ratings.ts';
  import type { Turn } from '../../store/chat/message-tree.ts';
  import { followTrace } from '../../store/traces.ts';
  import Reply from '../components/trace/Reply.svelte';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { answer, branch, choose, release } from './actions.ts';
  import BlindNote from './BlindNote.svelte';
  import BlindReply from './BlindReply.svelte';
  import BranchSwitch from './BranchSwitch.svelte';
  import HeldReply from './HeldReply.svelte';
  import { reasonToHold } from './hold.ts';
  import ReplyFault from './ReplyFault.svelte';
  import type { Run } from './run.svelte.ts';
  import { unsavedTraces } from './state.svelte.ts';
  import VersionActions from './VersionActions.svelte';

  interface Props {
    turn: Turn;
    question: ChatMessage;
    /** The conversation's reply in the making, which may be this one. */
    run: Run | undefined;
  }

  let { turn, question, run }: Props = $props();

  const id = $derived(turn.message.id);
  const mine = $derived(run?.replyId === id);
  /** Undefined until it is read, and null where it is gone. */
  let trace = $state.raw<Trace | null>();

  $effect(() => {
    const inMemory = mine ? run?.trace : unsavedTraces.get(id);
    if (mine || inMemory) {
      trace = inMemory ? lightened(inMemory) : undefined;
      return;
    }
    const known = untrack(() => trace);
    if (known?.id === id && known.outcome) return;
    const following = new AbortController();
    void attempt(
      'read this reply',
      followTrace(id, (saved) => (trace = saved && lightened(saved)), following.signal),
    );
    return () => following.abort();
  });

  /** A trace holds a copy of the conversation before it, which grows with the chat and is not shown. */
  function lightened({ messages, ...rest }: Trace): Trace {
    return rest;
  }

  /** While another branch's reply loads, the trace in this place is still the one before. */
  const message = $derived(turn.siblings.find((sibling) => sibling.id === trace?.id));

  let article: HTMLElement;
  /** Kept here too, so that a reply can be shown where the store refuses to save that. */
  let releasedId = $state<string>();

  async function show(held: Trace): Promise<void> {
    releasedId = held.id;
    await tick();
    article.focus();
    await release(held);
  }

  async function unseal({ id }: Trace, rating?: [stageId: string, thumb: Thumb]): Promise<void> {
    // The thumb is saved first, so that it is on record before anything gives the arm away.
    await attempt('save your answer', rating ? rateBlind(id, ...rating) : reveal([id]));
    releasedId = id;
    await tick();
    article.focus();
  }
</script>

<article bind:this={article} aria-label="Reply" aria-busy={mine} tabindex="-1">
  {#if trace && message}
    {const shown = $derived(trace)}
    {const hold = $derived(message.held && releasedId !== shown.id && reasonToHold(shown))}
    {#if isSealed(shown, message.reveal) && releasedId !== shown.id}
      <BlindReply
        {trace}
        onRate={(...rating) => unseal(shown, rating)}
        onReveal={() => unseal(shown)}
      />
    {:else if hold}
      <HeldReply {trace} reason={hold} onShow={() => show(shown)} />
    {:else}
      {#key trace.id}
        <Reply
          {trace}
          question={question.text}
          showDoubt={preferences.current.showDoubt}
          chosenId={message.chosenId}
          onChoose={(stageId) => choose(shown, stageId)}
          onBranch={run ? undefined : (...pick) => branch(question, shown, ...pick)}
          threshold={preferences.current.threshold}
          onThreshold={(threshold) => preferences.change({ threshold })}
        >
          {#snippet actions(version: Stage)}
            {#if version.endReason && fullText(version)}
              <VersionActions traceId={shown.id} {version} />
            {/if}
          {/snippet}
        </Reply>
      {/key}
      {#if trace.blind}<BlindNote {trace} reveal={message.reveal} />{/if}
    {/if}
    {#if trace.fault}<ReplyFault {trace} fault={trace.fault} {question} />{/if}
  {:else if trace === null}
    <p dir="auto">{turn.message.text}</p>
    <small>This reply’s details were not saved.</small>
  {/if}

  <div class="tools">
    <BranchSwitch {turn} noun="reply" />
    <button
      class="button quiet small"
      aria-disabled={run !== undefined}
      onclick={() => answer(question, { sampled: true })}
    >
      <RefreshCw size={14} /> Regenerate
    </button>
  </div>
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.4rem;
    margin-bottom: 1rem;
    outline: none;
  }

  p {
    margin: 0;
    white-space: pre-wrap;
  }

  .tools {
    display: flex;
    margin-left: -0.6rem;
  }

  [aria-disabled='true'] {
    opacity: 0.4;
    pointer-events: none;
  }
</style>
