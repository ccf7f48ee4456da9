<!-- @component The strategies to compare, the values to try for their settings, and the arms that result. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { BASELINE, type Arm } from '../../../lab/experiments/arms.ts';
  import {
    LISTS,
    parseList,
    settingsUsed,
    type Form,
    type ListName,
  } from '../../../lab/experiments/form.ts';
  import { MAX_ARMS } from '../../../lab/experiments/plan.ts';
  import {
    BUDGET_KINDS,
    FEEDBACKS,
    MAX_ROUNDS,
    SIGNALS,
    type BudgetKind,
    type Feedback,
    type Signal,
  } from '../../../reflection/settings.ts';
  import { STRATEGIES } from '../../../reflection/strategies/index.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import Chips from '../../components/Chips.svelte';
  import Choice from '../../components/Choice.svelte';
  import Disclosure from '../../components/Disclosure.svelte';
  import Fields from '../../components/Fields.svelte';
  import Labelled from '../../components/Labelled.svelte';

  let { form = $bindable(), arms, isSql }: { form: Form; arms: Arm[]; isSql: boolean } = $props();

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

  function toggleStrategy(id: string, chosen: boolean): void {
    const others = form.strategies.filter((other) => other !== id);
    form.strategies = chosen ? [...others, id] : others;
  }
</script>

{#snippet typedList(name: ListName)}
  <Labelled label={LISTS[name].label} help={LISTS[name].help}>
    {#snippet children(control)}
      <input
        {...control}
        aria-invalid={!parseList(name, form.lists[name])}
        bind:value={form.lists[name]}
      />
    {/snippet}
  </Labelled>
{/snippet}

<Fields minWidth="16rem">
  {#each STRATEGIES as { id, label, description } (id)}
    <Choice
      label={label.toLowerCase() === id ? id : `${id} (“${label}” in chat)`}
      checked={id === BASELINE || form.strategies.includes(id)}
      disabled={id === BASELINE}
      onchange={({ currentTarget }) => toggleStrategy(id, currentTarget.checked)}
    >
      {description}
      {id === BASELINE ? 'It always runs: the others are measured against it.' : ''}
    </Choice>
  {/each}
</Fields>

<Fields minWidth="20rem">
  {#if used.includes('budget')}
    {@render typedList('budget')}
    <Chips
      label="A share of"
      help="The replies to reflect on, or the compute to add to the drafts’ own."
      options={BUDGET_KINDS.map((kind) => [kind, BUDGET_NAMES[kind]])}
      bind:values={form.budgetOf}
    />
  {/if}
  {#each ['leastThinking', 'mostThinking', 'samples'] as const as name (name)}
    {#if used.includes(name)}{@render typedList(name)}{/if}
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
    <Disclosure
      label="Other gates to compare"
      open={showsGates}
      onToggle={() => (showsGates = !showsGates)}
    />
  </div>
  {#if showsGates}
    <Fields minWidth="20rem">
      {@render typedList('threshold')}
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

<div class="vstack inset">
  <h3 class="eyebrow">That makes {plural(arms.length, 'arm')} for each model</h3>
  <ul class="hstack wrap gap-xs" aria-label="Arms">
    {#each arms.slice(0, MAX_ARMS) as { id } (id)}<li class="surface text-sm">{id}</li>{/each}
  </ul>
</div>

<style>
  .fold {
    margin: -0.35rem -0.3rem;
  }

  li {
    padding: 0.1rem 0.6rem;
    border-radius: 1rem;
  }
</style>
