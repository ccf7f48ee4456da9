<script lang="ts">
  import { GENERATORS } from '../../../lab/probes/generators/index.ts';
  import { problemsAt, withProblem } from '../../../lab/probes/playground/problems.ts';
  import type { Setup } from '../../../lab/probes/playground/setup.ts';
  import Fields from '../../components/Fields.svelte';
  import Select from '../../components/Select.svelte';
  import { playground } from './playground.svelte.ts';

  let { setup }: { setup: Setup } = $props();

  const TITLE_CHARACTERS = 70;

  const { source } = $derived(setup);
  const levels = $derived(GENERATORS.find(({ id }) => id === source.task)?.levels ?? []);

  function moveTo(changes: Partial<Setup['source']>): void {
    playground.replace(withProblem(setup, { ...source, problem: 1, ...changes }));
  }

  function titleOf(input: string): string {
    return input.length > TITLE_CHARACTERS ? `${input.slice(0, TITLE_CHARACTERS)}…` : input;
  }
</script>

<Fields>
  <Select
    label="Task"
    options={GENERATORS.map(({ id, label }) => [id, label] as const)}
    value={source.task}
    onChange={(task) => moveTo({ task, level: 1 })}
  />
  <Select
    label="Level"
    options={levels.map((level, at) => [at + 1, `${at + 1}. ${level}`] as const)}
    value={source.level}
    onChange={(level) => moveTo({ level })}
  />
  <Select
    label="Problem"
    options={problemsAt(source).map(
      ({ input }, at) => [at + 1, `${at + 1}. ${titleOf(input)}`] as const,
    )}
    value={source.problem}
    onChange={(problem) => moveTo({ problem })}
  />
</Fields>
