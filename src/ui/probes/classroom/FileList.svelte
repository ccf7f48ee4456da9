<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { ClassFile } from '../../../lab/probes/classroom/hand-in.ts';
  import type { Student } from '../../../lab/probes/classroom/merge.ts';
  import { describeWeights } from '../../../lab/runs/labels.ts';
  import { removeClassFiles } from '../../../store/runs/probes.ts';
  import IconButton from '../../components/IconButton.svelte';
  import Section from '../../components/Section.svelte';
  import { formatCount } from '../../format.ts';
  import { attempt } from '../../notices.svelte.ts';
  import RemoveAll from './RemoveAll.svelte';

  let { students }: { students: Student[] } = $props();

  function describe({ probe, results }: ClassFile): string {
    const total = probe.items.length * probe.models.length;
    return [
      `${formatCount(results.length)} of ${formatCount(total)} done`,
      describeWeights(results.map(({ generator }) => generator)),
    ].join(' · ');
  }
</script>

<Section
  title="Files"
  help="An unfinished run counts for what it has. Where a student handed in one run twice, the newer labels count."
>
  {#snippet control()}<RemoveAll files={students.flatMap(({ files }) => files)} />{/snippet}
  <ul aria-label="Files">
    {#each students as { name, files } (name)}
      {#each files as file (file.id)}
        <li>
          <div>
            <bdi>{name}</bdi>
            <small><bdi>{file.fileName}</bdi> · {describe(file)}</small>
          </div>
          <IconButton
            icon={X}
            label="Remove {file.fileName}"
            onclick={() => attempt('remove this file', removeClassFiles([file]))}
          />
        </li>
      {/each}
    {/each}
  </ul>
</Section>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr));
    gap: 0.5rem 2rem;
    margin: 0;
    padding: 0;
    font-size: 0.875rem;
  }

  li {
    display: flex;
    justify-content: space-between;
    gap: 0.5rem;
    overflow-wrap: anywhere;
  }

  small {
    display: block;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }
</style>
