<script lang="ts">
  import { findScorer } from '../../../lab/tasks/scorers/index.ts';
  import { findTask, TASKS } from '../../../lab/tasks/index.ts';
  import Note from '../../components/Note.svelte';
  import type { Form } from '../../../lab/experiments/form.ts';
  import Preview from './Preview.svelte';
  import TaskAndLevel from '../../runs/TaskAndLevel.svelte';

  let { form = $bindable() }: { form: Form } = $props();

  const EXAMPLES = 2;
  const task = $derived(findTask(form.task));
  const examples = $derived(
    task.items({ level: form.level, seed: form.seed ?? 0, count: EXAMPLES }).items,
  );
</script>

<TaskAndLevel
  tasks={TASKS}
  bind:task={form.task}
  bind:level={form.level}
  levelHelp="A strategy can only show its worth where the model gets some right and some wrong."
/>
<Preview items={examples} />
<Note>{task.provenance.replace(/\.$/, '')}. Scored by {findScorer(task.scorer).label}.</Note>
