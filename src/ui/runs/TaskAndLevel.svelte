<script lang="ts">
  import type { Task } from '../../lab/tasks/task.ts';
  import Fields from '../components/Fields.svelte';
  import Select from '../components/Select.svelte';
  import Choice from '../components/Choice.svelte';

  interface Props {
    tasks: readonly Pick<Task, 'id' | 'label' | 'description' | 'levels'>[];
    task: string;
    /** Null mixes all levels. */
    level: number | null;
    levelHelp: string;
  }

  let { tasks, task = $bindable(), level = $bindable(), levelHelp }: Props = $props();

  const { levels } = $derived(tasks.find(({ id }) => id === task)!);

  function choose(id: string): void {
    task = id;
    level &&= Math.min(level, levels.length);
  }
</script>

<div role="radiogroup" aria-label="Task">
  <Fields minWidth="16rem">
    {#each tasks as { id, label, description } (id)}
      <Choice type="radio" name="task" {label} checked={id === task} onchange={() => choose(id)}>
        {description}
      </Choice>
    {/each}
  </Fields>
</div>
<Select
  label="Level"
  help={levelHelp}
  options={[
    ...levels.map((text, at) => [at + 1, `${at + 1}. ${text}`] as const),
    [null, 'All levels, mixed evenly'],
  ]}
  value={level}
  onChange={(next) => (level = next)}
/>
