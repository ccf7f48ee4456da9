<script lang="ts">
  import { plural } from '../../../formats/questions/table.ts';
  import { BASELINE, type Arm } from '../../../lab/experiment/arms.ts';
  import { MOST_ARMS } from '../../../lab/experiment/plan.ts';
  import { FEEDBACKS, MAX_ROUNDS, type Feedback } from '../../../reflection/settings.ts';
  import { findStrategy, STRATEGIES } from '../../../reflection/strategies/index.ts';
  import Fields from '../parts/Fields.svelte';
  import Labelled from '../parts/Labelled.svelte';
  import Chips from './Chips.svelte';
  import Choice from './Choice.svelte';
  import { parseThresholds, toggled, type Form } from './form.ts';

  let { form = $bindable(), arms, isSql }: { form: Form; arms: Arm[]; isSql: boolean } = $props();

  const FEEDBACK_NAMES: Record<Feedback, string> = {
    none: 'None',
    judge: 'A judge',
    sql: 'Running the SQL',
  };

  const used = $derived(form.strategies.flatMap((id) => findStrategy(id).uses));
  const feedbacks = $derived(FEEDBACKS.filter((kind) => isSql || kind !== 'sql'));
</script>

<Fields least="16rem">
  {#each STRATEGIES as { id, label, description } (id)}
    <Choice
      label={label.toLowerCase() === id ? id : `${id} (“${label}” in chat)`}
      checked={id === BASELINE || form.strategies.includes(id)}
      disabled={id === BASELINE}
      onchange={() => (form.strategies = toggled(form.strategies, id))}
    >
      {description}
      {id === BASELINE ? 'It always runs: the others are measured against it.' : ''}
    </Choice>
  {/each}
</Fields>

<Fields least="20rem">
  {#if used.includes('rounds')}
    <Chips
      label="Rounds to try"
      help="The most times that it reflects. Each number is an arm of its own."
      options={Array.from({ length: MAX_ROUNDS + 1 }, (_, count) => [count, String(count)])}
      bind:values={form.rounds}
    />
  {/if}
  {#if used.includes('threshold')}
    <Labelled
      label="Doubt thresholds to try"
      help="In bits, such as 3, 6, 12. The lower it is, the more often auto reflects."
    >
      {#snippet children(control)}
        <input
          {...control}
          aria-invalid={!parseThresholds(form.thresholds)}
          bind:value={form.thresholds}
        />
      {/snippet}
    </Labelled>
  {/if}
  {#if used.includes('feedback')}
    <Chips
      label="Feedback to try"
      help="What the model hears between rounds. The judge is the critic."
      options={feedbacks.map((kind) => [kind, FEEDBACK_NAMES[kind]])}
      bind:values={form.feedback}
    />
  {/if}
</Fields>

<div class="arms">
  <h3 class="eyebrow">That makes {plural(arms.length, 'arm')} for each model</h3>
  <ul aria-label="Arms">
    {#each arms.slice(0, MOST_ARMS) as { id } (id)}<li>{id}</li>{/each}
  </ul>
</div>

<style>
  .arms {
    padding: 0.65rem 0.9rem 0.8rem;
    border-radius: var(--radius);
    background: var(--panel);
  }

  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0.35rem;
    margin: 0.4rem 0 0;
    padding: 0;
    list-style: none;
  }

  li {
    padding: 0.1rem 0.6rem;
    border: 1px solid var(--line);
    border-radius: 1rem;
    background: var(--card);
    font-size: 0.8125rem;
  }
</style>
