<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import ThumbsDown from '@lucide/svelte/icons/thumbs-down';
  import ThumbsUp from '@lucide/svelte/icons/thumbs-up';
  import { tick, untrack } from 'svelte';
  import { isBlinded, isInBlindTest, type Reveal, type Thumb } from '../../lab/insights/blind.ts';
  import { activityOf, draftOf } from '../../reflection/stages.ts';
  import { answerOf, fullText, type Stage, type Trace } from '../../reflection/trace.ts';
  import { reasonToHold } from '../../store/chat/history.ts';
  import type { Turn } from '../../store/chat/message-tree.ts';
  import { rateBlind, reveal } from '../../store/chat/ratings.ts';
  import type { ChatMessage } from '../../store/database.ts';
  import { followTrace } from '../../store/traces.ts';
  import Markdown from '../components/markdown/Markdown.svelte';
  import Spinner from '../components/Spinner.svelte';
  import { describeCost } from '../components/trace/captions.ts';
  import Reply from '../components/trace/Reply.svelte';
  import { attempt } from '../notices.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { answer, branch, check, choose, release } from './actions.ts';
  import BranchSwitch from './BranchSwitch.svelte';
  import type { PendingReply } from './pending-reply.svelte.ts';
  import ReplyFault from './ReplyFault.svelte';
  import { unsavedTraces } from './state.svelte.ts';
  import VersionActions from './VersionActions.svelte';
  import '../components/trace/trace.css';

  interface Props {
    turn: Turn;
    question: ChatMessage;
    /** The reply that this conversation is writing, which may be this one. */
    pending: PendingReply | undefined;
  }

  let { turn, question, pending }: Props = $props();

  const id = $derived(turn.message.id);
  const isPending = $derived(pending?.replyId === id);
  /** The trace is undefined until it is read, and null if it was not saved. */
  let trace = $state.raw<Trace | null>();

  $effect(() => {
    const inMemory = isPending ? pending?.trace : unsavedTraces.get(id);
    if (isPending || inMemory) {
      trace = inMemory ? withoutMessages(inMemory) : undefined;
      return;
    }
    const known = untrack(() => trace);
    if (known?.id === id && known.outcome) return;
    const following = new AbortController();
    void attempt(
      'read this reply',
      followTrace(id, (saved) => (trace = saved && withoutMessages(saved)), following.signal),
    );
    return () => following.abort();
  });

  /** Drops a trace's copy of the conversation, which grows with the chat and is never shown. */
  function withoutMessages({ messages, ...rest }: Trace): Trace {
    return rest;
  }

  /** While another branch's reply loads, the trace in this place is still the one before. */
  const message = $derived(turn.siblings.find((sibling) => sibling.id === trace?.id));

  let article: HTMLElement;
  /** The reply that the user asked to see. It is shown even if the database cannot record that. */
  let releasedId = $state<string>();

  async function show(held: Trace): Promise<void> {
    releasedId = held.id;
    await tick();
    article.focus();
    await release(held);
  }

  /** Shows how a blind reply was made only after `saving`, so a thumb is on record before that. */
  async function unseal({ id }: Trace, saving: Promise<unknown>): Promise<void> {
    await attempt('save your answer', saving);
    releasedId = id;
    await tick();
    article.focus();
  }

  function rateBlindly(sealed: Trace, thumb: Thumb): Promise<void> {
    const draft = draftOf(sealed)!;
    // If a search only copied the draft, the full view shows the draft, so the thumb belongs there.
    const isDraft = sealed.outcome?.kind === 'kept' && fullText(draft) === answerOf(sealed);
    return unseal(sealed, rateBlind(sealed.id, isDraft ? draft.id : sealed.answerId!, thumb));
  }

  function describeBlindThumb(blind: Trace, revealed: Reveal | undefined): string {
    if (!isInBlindTest(blind)) return 'It did not finish, so no thumb on it counts in the test.';
    if (!revealed) return '';
    if (!revealed.thumb) return 'You saw this before rating, so no thumb on it counts in the test.';
    return `Your blind thumb ${revealed.thumb} is counted.`;
  }
</script>

<!-- Both arms of a blind test must look the same, so this shows only the finished answer. -->
{#snippet blindReply(trace: Trace)}
  <div class="vstack" data-outcome={trace.outcome ? 'sealed' : 'running'}>
    {#if trace.outcome}
      {const text = $derived(answerOf(trace))}
      {#if trace.confidence?.caution}<p class="icon-line">{trace.confidence.caution}</p>{/if}
      <div class="prose">
        {#if text.trim()}<Markdown {text} />{:else}<small>The model wrote nothing.</small>{/if}
      </div>
      <div class="bar inset hstack wrap text-sm muted" role="group" aria-label="Blind test">
        <EyeOff size={16} />
        <p><strong>Blind test.</strong> Rate this answer to learn how it was made.</p>
        <div class="button-row">
          <button class="button small" onclick={() => rateBlindly(trace, 'up')}>
            <ThumbsUp size={14} /> Good answer
          </button>
          <button class="button small" onclick={() => rateBlindly(trace, 'down')}>
            <ThumbsDown size={14} /> Bad answer
          </button>
          <button class="button quiet small" onclick={() => unseal(trace, reveal([trace.id]))}>
            Reveal without rating
          </button>
        </div>
      </div>
    {:else}
      <div class="bar inset hstack wrap text-sm muted">
        <Spinner size={16} />
        <p><strong>Writing…</strong> In a blind test, a reply is shown once it is finished.</p>
      </div>
    {/if}
  </div>
{/snippet}

<!-- A reply that must pass its checks first shows none of its text. -->
{#snippet heldReply(trace: Trace, reason: string)}
  <div
    class="bar held inset hstack wrap text-md muted"
    data-outcome={trace.outcome?.kind ?? 'running'}
  >
    {#if trace.outcome}
      <ShieldAlert size={18} color="var(--doubt)" />
      <p>{reason}</p>
      <button class="button small" onclick={() => show(trace)}>Show it anyway</button>
    {:else}
      <Spinner size={18} />
      <p><strong>{activityOf(trace)}…</strong> {reason}</p>
      <small class="numeric">{describeCost(trace.stages)}</small>
    {/if}
  </div>
{/snippet}

<article class="vstack" bind:this={article} aria-label="Reply" aria-busy={isPending} tabindex="-1">
  {#if trace && message}
    {const shown = $derived(trace)}
    {const hold = $derived(message.held && releasedId !== shown.id && reasonToHold(shown))}
    {#if isBlinded(shown, message.reveal) && releasedId !== shown.id}
      {@render blindReply(trace)}
    {:else if hold}
      {@render heldReply(trace, hold)}
    {:else}
      {#key trace.id}
        <Reply
          {trace}
          question={question.text}
          showDoubt={preferences.current.showDoubt}
          chosenId={message.chosenId}
          onChoose={(stageId) => choose(shown, stageId)}
          onBranch={pending ? undefined : (...pick) => branch(question, shown, ...pick)}
          onCheck={pending ? undefined : () => check(question, shown)}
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
      {#if trace.blind}
        <p class="icon-line">
          <Eye size={15} />
          <span>
            <strong>Blind test: the {trace.blind?.arm} arm.</strong>
            {describeBlindThumb(trace, message.reveal)}
            <a href={hrefOf('insights', 'blind-test')}>See the results</a>
          </span>
        </p>
      {/if}
    {/if}
    {#if trace.fault}<ReplyFault {trace} fault={trace.fault} {question} />{/if}
  {:else if trace === null}
    <p class="verbatim" dir="auto">{turn.message.text}</p>
    <small>This reply’s details were not saved.</small>
  {/if}

  <div class="tools">
    <BranchSwitch {turn} noun="reply" />
    <button
      class="button quiet small"
      aria-disabled={pending !== undefined}
      onclick={() => answer(question, { sampled: true })}
    >
      <RefreshCw size={14} /> Regenerate
    </button>
  </div>
</article>

<style>
  article {
    gap: 0.4rem;
    margin-bottom: 1rem;
    outline: none;
  }

  .bar {
    column-gap: 0.65rem;
    min-height: 3rem;
    padding-block: 0.5rem;

    p {
      flex: 1 1 12rem;
    }
  }

  .held {
    min-height: 3.25rem;
  }

  strong {
    color: var(--ink);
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
