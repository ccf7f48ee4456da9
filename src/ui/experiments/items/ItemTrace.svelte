<!-- @component One item: what each arm answered, and the trace of the arm that is picked. -->
<script lang="ts">
  import type { Arm } from '../../../lab/experiments/arms.ts';
  import type { Attempt } from '../../../lab/experiments/summary.ts';
  import Bubble from '../../components/Bubble.svelte';
  import { preferences } from '../../preferences.svelte.ts';
  import Reply from '../../components/trace/Reply.svelte';
  import SavedTrace from '../../components/SavedTrace.svelte';
  import Mark from '../../components/GradeMark.svelte';
  import { markText, targetText } from '../../../lab/runs/labels.ts';

  interface Props {
    attempt: Attempt;
    arms: Arm[];
    armIndex: number;
    /** The question as the model was asked it, with the scorer's instructions. */
    asked: string;
  }

  let { attempt, arms, armIndex = $bindable(), asked }: Props = $props();

  const { item, result } = $derived(attempt);
  const { score, cutOff, traceId } = $derived(result.arms[armIndex]);
</script>

<div class="item">
  <div class="aside">
    <dl>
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
    <div role="group" aria-label="Arms">
      {#each arms as { id }, index (index)}
        <button aria-pressed={index === armIndex} onclick={() => (armIndex = index)}>
          <strong>{id}</strong>
          <Mark score={result.arms[index].score} />
        </button>
      {/each}
    </div>
  </div>
  <div class="trace">
    <Bubble text={asked} />
    <SavedTrace id={traceId}>
      {#snippet children(trace)}
        <Reply {trace} question={asked} showDoubt={preferences.current.showDoubt} />
      {/snippet}
    </SavedTrace>
  </div>
</div>

<style>
  .item,
  .aside,
  .trace,
  [role='group'],
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
  }

  .item {
    gap: 1.25rem;

    @media (width > 52rem) {
      grid-template-columns: 15rem minmax(0, 1fr);
    }
  }

  .aside,
  .trace {
    gap: 0.85rem;
  }

  dl {
    margin: 0;
    padding: 0.7rem 0.8rem 0.2rem;
    border-radius: var(--radius);
    background: var(--panel);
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
    padding: 0.4rem 0.7rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    font-size: 0.8125rem;
    text-align: start;
    cursor: pointer;

    &:hover {
      border-color: var(--line-strong);
    }

    &[aria-pressed='true'] {
      border-color: var(--accent);
      box-shadow: 0 0 0 1px var(--accent);
    }
  }

  strong {
    font-weight: 600;
  }
</style>
