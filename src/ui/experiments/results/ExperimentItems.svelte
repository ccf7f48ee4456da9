<!-- @component The items behind a figure of an experiment, with each arm's answer and trace. -->
<script lang="ts">
  import { attemptsOf } from '../../../lab/experiments/experiment.ts';
  import {
    filtersFor,
    ordersFor,
    sortAttempts,
    type Selection,
  } from '../../../lab/experiments/selection.ts';
  import { clipped, markText, targetText } from '../../../lab/runs/labels.ts';
  import { findScorer } from '../../../lab/tasks/scorers/index.ts';
  import type { Item } from '../../../lab/tasks/task.ts';
  import Bubble from '../../components/Bubble.svelte';
  import GradeMark from '../../components/GradeMark.svelte';
  import ItemRow from '../../components/ItemRow.svelte';
  import SavedTrace from '../../components/SavedTrace.svelte';
  import Reply from '../../components/trace/Reply.svelte';
  import { preferences } from '../../preferences.svelte.ts';
  import ItemsDialog from '../../runs/ItemsDialog.svelte';
  import type { ExperimentSnapshot } from '../../runs/experiment-kind.ts';

  interface Props {
    snapshot: ExperimentSnapshot;
    opened: Selection;
    onClose: () => void;
  }

  let { snapshot, opened, onClose }: Props = $props();

  let selection = $derived(opened);

  const { experiment, results, summary } = $derived(snapshot);
  const arm = $derived(summary.arms[selection.arm]);
  const orders = $derived(ordersFor(arm));
  const order = $derived(orders.find(({ id }) => id === selection.order));
  const attempts = $derived(attemptsOf(experiment, results, arm));
  let tracedArm = $derived(arm.armIndex);

  /** The question as the model saw it, with the scorer's instructions. */
  function promptOf(item: Item): string {
    return findScorer(experiment.scorer).prompt(item, experiment.databases).at(-1)!.content;
  }
</script>

<ItemsDialog
  bind:selection
  entries={sortAttempts(attempts, order)}
  filters={filtersFor(arm, summary.graded)}
  leading={[
    { field: 'arm', label: 'Arm', options: summary.arms.map(({ label }, index) => [index, label]) },
  ]}
  trailing={[
    {
      field: 'order',
      label: 'Order',
      options: [['', 'As asked'], ...orders.map(({ id, label }) => [id, label] as const)],
    },
  ]}
  answerOf={({ outcome }) => outcome.answer}
  onOpen={() => (tracedArm = arm.armIndex)}
  {onClose}
>
  {#snippet row(attempt)}
    {const { item, outcome, result } = $derived(attempt)}
    <ItemRow question={item.input} figure={order?.format(order.figure(attempt))}>
      <span><i>Target</i> <span class="truncated">{clipped(targetText(item))}</span></span>
      <span><i>Draft</i> <GradeMark score={result.arms[0].score} /></span>
      {#if outcome !== result.arms[0]}
        <span><i>This arm</i> <GradeMark score={outcome.score} /></span>
      {/if}
    </ItemRow>
  {/snippet}

  {#snippet detail({ item, result })}
    {const { score, cutOff, traceId } = $derived(result.arms[tracedArm])}
    {const question = $derived(promptOf(item))}
    <div class="item vstack">
      <div class="vstack gap-md">
        <dl class="inset">
          <dt class="eyebrow">Target</dt>
          <dd dir="auto">{targetText(item)}</dd>
          <dt class="eyebrow">Taken from this reply</dt>
          <dd dir="auto">{score.extracted || 'No answer was found.'}</dd>
          <dt class="eyebrow">Mark</dt>
          <dd>
            {markText(score)}. {score.note ?? ''}
            {cutOff ? 'The reply ran out of tokens.' : ''}
          </dd>
        </dl>
        <div class="vstack" role="group" aria-label="Arms">
          {#each experiment.arms as { id }, index (index)}
            <button
              class="vstack surface bare-button text-sm"
              aria-pressed={index === tracedArm}
              onclick={() => (tracedArm = index)}
            >
              <strong>{id}</strong>
              <GradeMark score={result.arms[index].score} />
            </button>
          {/each}
        </div>
      </div>
      <div class="vstack gap-md">
        <Bubble text={question} />
        <SavedTrace id={traceId}>
          {#snippet children(trace)}
            <Reply {trace} {question} showDoubt={preferences.current.showDoubt} />
          {/snippet}
        </SavedTrace>
      </div>
    </div>
  {/snippet}
</ItemsDialog>

<style>
  .item {
    gap: 1.25rem;

    @media (width > 52rem) {
      grid-template-columns: 15rem minmax(0, 1fr);
    }
  }

  dl {
    padding: 0.7rem 0.8rem 0.2rem;
  }

  dd {
    margin: 0 0 0.5rem;
    font-size: 0.875rem;
    overflow-wrap: anywhere;
  }

  [role='group'] {
    grid-template-columns: repeat(auto-fill, minmax(9rem, 1fr));
    gap: 0.35rem;
  }

  button {
    gap: 0;
    padding: 0.4rem 0.7rem;

    &:hover {
      border-color: var(--line-strong);
    }

    &[aria-pressed='true'] {
      border-color: var(--accent);
      box-shadow: 0 0 0 1px var(--accent);
    }
  }
</style>
