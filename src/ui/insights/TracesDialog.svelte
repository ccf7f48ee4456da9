<!-- @component Lists the replies behind a figure, newest first, and opens the trace of each. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { displayName } from '../../engine/catalogue.ts';
  import { verdictOf, type Judgement } from '../../lab/insights/judge.ts';
  import type { Reply as ReplyFacts } from '../../lab/insights/replies.ts';
  import type { OutcomeKind } from '../../reflection/trace.ts';
  import type { ChatMessage } from '../../store/database.ts';
  import { loadJudgements } from '../../store/insights/judgements.ts';
  import Bubble from '../components/Bubble.svelte';
  import ItemBrowser from '../components/ItemBrowser.svelte';
  import ItemRow from '../components/ItemRow.svelte';
  import SavedTrace from '../components/SavedTrace.svelte';
  import Select from '../components/Select.svelte';
  import Reply from '../components/trace/Reply.svelte';
  import { formatCount, formatDuration } from '../format.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import { showInChat, type DrillDown } from './drill-down.ts';
  import { dayText, strategyName } from './format.ts';

  interface Props {
    drillDown: DrillDown;
    messages: Map<string, ChatMessage>;
    onClose: () => void;
  }

  let { drillDown, messages, onClose }: Props = $props();

  const OUTCOMES: Record<OutcomeKind, string> = {
    unreflected: 'No second thought',
    kept: 'Draft kept',
    repaired: 'Repaired',
    revised: 'Revised',
    offered: 'Two versions',
    withheld: 'Not known',
    stopped: 'Stopped',
    failed: 'Failed',
  };
  const CHANGES = { better: 'Better', same: 'No better', worse: 'Worse' };

  /** The first group that has any reply, until the user picks another. */
  let group = $derived(
    Math.max(
      0,
      drillDown.groups.findIndex(([, replies]) => replies.length > 0),
    ),
  );
  let search = $state('');

  // The list keeps the messages that it opened with, so that a deletion cannot shift it.
  const known = untrack(() => messages);
  const questionOf = ({ id }: ReplyFacts): string =>
    known.get(known.get(id)?.parentId ?? '')?.text ?? '';

  const entries = $derived.by(() => {
    const wanted = search.trim().toLowerCase();
    return drillDown.groups[group][1]
      .filter((reply) => !wanted || questionOf(reply).toLowerCase().includes(wanted))
      .map((item) => ({ item }))
      .reverse();
  });

  const judgements = stored(() => {
    const ids = drillDown.groups[group][1].map(({ id }) => id);
    return () => loadJudgements(ids);
  });

  function verdictsOf({ thumb, reveal, change, changeBy }: ReplyFacts): string {
    const rating = reveal?.thumb ? `Thumb ${reveal.thumb}, blind` : thumb && `Thumb ${thumb}`;
    const judged =
      change && `${CHANGES[change]}, by ${changeBy === 'person' ? 'you' : 'the checks'}`;
    return [rating, judged].filter(Boolean).join(' · ');
  }

  function summaryOf(row: Judgement): string {
    if (row.obstacle === 'same') return 'was not asked: the two versions are the same.';
    if (row.obstacle === 'too-long') return 'has no room to read both versions.';
    const verdict = verdictOf(row);
    return verdict
      ? `picked the ${verdict} in both orders.`
      : 'changed its pick with the order, so there is no verdict.';
  }
</script>

<ItemBrowser title={drillDown.title} {entries} bind:search {onClose}>
  {#snippet controls()}
    <Select
      label="Show"
      options={drillDown.groups.map(
        ([label, replies], index) => [index, `${label} (${formatCount(replies.length)})`] as const,
      )}
      value={group}
      onChange={(index) => (group = index)}
    />
  {/snippet}
  {#snippet row({ item })}
    <ItemRow question={questionOf(item)} figure={formatDuration(item.draftMs + item.extraMs)}>
      <span><i>{dayText(item.createdAt)}</i></span>
      <span><i>{strategyName(item.strategy)}</i> {OUTCOMES[item.outcome]}</span>
      <span>{verdictsOf(item)}</span>
    </ItemRow>
  {/snippet}
  {#snippet detail({ item })}
    {const [question, message] = $derived([questionOf(item), known.get(item.id)!])}
    <Bubble text={question} />
    <SavedTrace id={item.id}>
      {#snippet children(trace)}
        <Reply
          {trace}
          {question}
          chosenId={message.chosenId}
          showDoubt={preferences.current.showDoubt}
        />
        {const judgement = $derived(
          judgements.current?.find(({ traceId }) => traceId === trace.id),
        )}
        {#if judgement}
          <div class="reasons inset break-words" role="group" aria-label="The judge’s reasons">
            <strong class="text-sm">
              The judge, {displayName(judgement.judge.id)}, {summaryOf(judgement)}
            </strong>
            {#each judgement.readings as { first, winner, reason } (first)}
              <p>
                <small class="caption">With the {first} as A, it picked the {winner}</small>
                <span dir="auto">{reason}</span>
              </p>
            {/each}
          </div>
        {/if}
      {/snippet}
    </SavedTrace>
    <div class="button-row">
      <button class="button small" onclick={() => showInChat(message)}>Open in its chat</button>
    </div>
  {/snippet}
</ItemBrowser>

<style>
  .reasons {
    border-left: 2px solid var(--critique);
    border-radius: 0 var(--radius) var(--radius) 0;

    p {
      display: grid;
      margin: 0.45rem 0 0;
    }

    span {
      font-family: var(--serif);
    }
  }
</style>
