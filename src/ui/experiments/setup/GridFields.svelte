<!-- @component The values to try, for those settings that the chosen strategies use. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import {
    BUDGET_KINDS,
    FEEDBACKS,
    MAX_ROUNDS,
    SIGNALS,
    type BudgetKind,
    type Feedback,
    type Signal,
  } from '../../../reflection/settings.ts';
  import Fold from '../../components/trace/Fold.svelte';
  import Fields from '../../components/Fields.svelte';
  import Chips from '../../components/Chips.svelte';
  import { settingsUsed, type Form } from '../../../lab/experiments/form.ts';
  import TypedList from './TypedList.svelte';

  let { form = $bindable(), isSql }: { form: Form; isSql: boolean } = $props();

  const BUDGET_NAMES: Record<BudgetKind, string> = { replies: 'Replies', time: 'Extra time' };
  const SIGNAL_NAMES: Record<Signal, string> = {
    doubt: 'Doubt',
    length: 'Length',
    random: 'Chance',
  };
  const FEEDBACK_NAMES: Record<Feedback, string> = {
    none: 'None',
    judge: 'A judge',
    sql: 'Running the SQL',
  };

  const used = $derived(settingsUsed(form));
  const feedbacks = $derived(FEEDBACKS.filter((kind) => isSql || kind !== 'sql'));
  let showsGates = $state(
    untrack(() => form.lists.threshold !== '' || form.signal.some((signal) => signal !== 'doubt')),
  );
</script>

<Fields least="20rem">
  {#if used.includes('budget')}
    <TypedList name="budget" bind:text={form.lists.budget} />
    <Chips
      label="A share of"
      help="The replies to reflect on, or the compute to add to the drafts’ own."
      options={BUDGET_KINDS.map((kind) => [kind, BUDGET_NAMES[kind]])}
      bind:values={form.budgetOf}
    />
  {/if}
  {#each ['leastThinking', 'mostThinking', 'samples'] as const as name (name)}
    {#if used.includes(name)}<TypedList {name} bind:text={form.lists[name]} />{/if}
  {/each}
  {#if used.includes('rounds')}
    <Chips
      label="Rounds to try"
      help="The most times that it reflects. Each number is an arm of its own."
      options={Array.from({ length: MAX_ROUNDS + 1 }, (_, count) => [count, String(count)])}
      bind:values={form.rounds}
    />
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

{#if used.includes('threshold')}
  <div class="fold">
    <Fold
      label="Other gates to compare"
      open={showsGates}
      onToggle={() => (showsGates = !showsGates)}
    />
  </div>
  {#if showsGates}
    <Fields least="20rem">
      <TypedList name="threshold" bind:text={form.lists.threshold} />
      {#if used.includes('signal')}
        <Chips
          label="The gate goes by"
          help="Length and chance are controls: doubt should beat both on the same budget."
          options={SIGNALS.map((signal) => [signal, SIGNAL_NAMES[signal]])}
          bind:values={form.signal}
        />
      {/if}
    </Fields>
  {/if}
{/if}

<style>
  .fold {
    margin: -0.35rem -0.3rem;
  }
</style>
