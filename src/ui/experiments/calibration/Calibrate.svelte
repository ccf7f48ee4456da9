<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import { modelLabels } from '../../../lab/runs/labels.ts';
  import Lazy from '../../components/Lazy.svelte';
  import Section from '../../components/Section.svelte';
  import type { ExperimentSnapshot } from '../../runs/experiment-kind.ts';

  let { snapshot }: { snapshot: ExperimentSnapshot } = $props();

  /** It keeps the snapshot that it opened on, so that a live run does not move the charts. */
  let opened = $state.raw<{ snapshot: ExperimentSnapshot; modelIndex: number } | null>(null);
  const names = $derived(modelLabels(snapshot.experiment.models));
  const drafters = $derived(snapshot.summary.arms.filter(({ armIndex }) => armIndex === 0));
</script>

<Section
  title="Calibrate the gate"
  help="Learn from these drafts how much doubt is unusual for a model, and where reflecting pays."
>
  {#snippet control()}
    <div class="button-row">
      {#each drafters as { modelIndex } (modelIndex)}
        {const isOpen = $derived(opened?.modelIndex === modelIndex)}
        <button
          class="button"
          aria-expanded={isOpen}
          onclick={() => (opened = isOpen ? null : { snapshot, modelIndex })}
        >
          <SlidersHorizontal size={15} /> Calibrate {names[modelIndex]}
        </button>
      {/each}
    </div>
  {/snippet}
  {#key opened}
    {#if opened}<Lazy load={() => import('./Panel.svelte')} props={opened} />{/if}
  {/key}
</Section>

<style>
  button {
    overflow-wrap: anywhere;

    &[aria-expanded='true'] {
      border-color: var(--line-strong);
      background: var(--hover);
    }
  }
</style>
