<script lang="ts">
  import { findScorer } from '../../../lab/scorers/index.ts';
  import { findTask, TASKS } from '../../../lab/tasks/index.ts';
  import Fields from '../parts/Fields.svelte';
  import Note from '../parts/Note.svelte';
  import Select from '../parts/Select.svelte';
  import Choice from './Choice.svelte';
  import type { Form } from './form.ts';
  import Preview from './Preview.svelte';

  let { form = $bindable() }: { form: Form } = $props();

  const EXAMPLES = 2;
  const task = $derived(findTask(form.task));
  const levels = $derived(task.levels.map((text, at) => [at + 1, `${at + 1}. ${text}`] as const));
  const examples = $derived(
    task.items({ level: form.level, seed: form.seed ?? 0, count: EXAMPLES }).items,
  );

  function choose(id: string): void {
    form.task = id;
    form.level &&= Math.min(form.level, task.levels.length);
  }
</script>

<div role="radiogroup" aria-label="Task">
  <Fields least="16rem">
    {#each TASKS as { id, label, description } (id)}
      <Choice type="radio" name="task" {label} checked={id === task.id} onchange={() => choose(id)}>
        {description}
      </Choice>
    {/each}
  </Fields>
</div>
<Select
  label="Level"
  help="A strategy can only show its worth where the model gets some right and some wrong."
  options={[...levels, [null, 'All levels, mixed evenly']]}
  value={form.level}
  onChange={(level) => (form.level = level)}
/>
<Preview items={examples} />
<Note>{task.provenance.replace(/\.$/, '')}. Scored by {findScorer(task.scorer).label}.</Note>
