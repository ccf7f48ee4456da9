<script lang="ts">
  import type { Merged } from '../../../lab/probes/classroom/merge.ts';
  import { disputesOf, labelName } from '../../../lab/probes/classroom/report.ts';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import Pager from '../../components/Pager.svelte';
  import Section from '../../components/Section.svelte';
  import { clipped } from '../../../lab/runs/labels.ts';
  import Passage from './Passage.svelte';
  import Votes from './Votes.svelte';

  let { merged, labels }: { merged: Merged; labels: string[] } = $props();

  const PAGE = 4;

  let start = $state(0);

  const { triggers, critic } = $derived(merged.probe);
  const disputes = $derived(disputesOf(merged));
</script>

<Section
  title="Where labels disagree"
  help="Whether a text reflects explicitly is a judgement, and people differ. The pooled label changes only where more than half of the students who got that text overruled it. One who left a label alone counts as agreeing with it."
>
  {#snippet control()}
    {#if disputes.length > PAGE}
      <Pager
        unit="page"
        {start}
        size={PAGE}
        count={disputes.length}
        onMove={(to) => (start = to)}
      />
    {/if}
  {/snippet}
  {#if disputes.length === 0}
    <Note>No label is in dispute. Students can overrule one in any item of their results.</Note>
  {:else}
    <Fields minWidth="22rem">
      {#each disputes.slice(start, start + PAGE) as dispute (dispute)}
        {const { item, model, trigger, text, machine, counted } = $derived(dispute)}
        <Passage title="{labels[model * triggers.length + trigger]} · item {item.id}" {text}>
          <Note><i dir="auto">{clipped(item.input)}</i></Note>
          <Votes explicit={dispute.explicit} notExplicit={dispute.notExplicit} />
          <Note>
            The {critic ? 'critic' : 'classifier'} said {labelName(machine)}.
            {counted === null
              ? 'Another copy of this item counts in its place.'
              : `It counts as ${labelName(counted)}.`}
          </Note>
        </Passage>
      {/each}
    </Fields>
  {/if}
</Section>
