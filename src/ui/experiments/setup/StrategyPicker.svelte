<script lang="ts">
  import { BASELINE, type Arm } from '../../../lab/experiments/arms.ts';
  import { toggled, type Form } from '../../../lab/experiments/form.ts';
  import { MOST_ARMS } from '../../../lab/experiments/plan.ts';
  import { STRATEGIES } from '../../../reflection/strategies/index.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import Choice from '../../components/Choice.svelte';
  import Fields from '../../components/Fields.svelte';
  import GridFields from './GridFields.svelte';

  let { form = $bindable(), arms, isSql }: { form: Form; arms: Arm[]; isSql: boolean } = $props();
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

<GridFields bind:form {isSql} />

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
