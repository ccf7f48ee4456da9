<!-- @component Shares the set-up of a probe, from its form or from its results. -->
<script lang="ts">
  import {
    assignmentOf,
    MAX_SHARED_ITEMS,
    type Assignment,
  } from '../../../lab/probes/classroom/setup.ts';
  import type { ProbeRequest } from '../../../lab/probes/plan.ts';
  import type { Probe } from '../../../lab/probes/probe.ts';
  import Choice from '../../components/Choice.svelte';
  import Fields from '../../components/Fields.svelte';
  import ShareButton from './ShareButton.svelte';

  interface Props {
    disabled?: boolean;
    small?: boolean;
    /** Whether there are other items for a student to draw. */
    hasMore?: boolean;
    plan: (changes?: Pick<ProbeRequest, 'limit'>) => Promise<Probe>;
  }

  let { disabled, small, hasMore = true, plan }: Props = $props();

  const SAMPLES = [
    {
      id: 'same',
      label: 'The same items',
      help: 'Students can compare notes and labels. The class learns no more about the model than one of them does.',
    },
    {
      id: 'own',
      label: 'A sample each',
      help: 'Each draws items with a seed of their own. Together they cover more, and the intervals narrow.',
    },
  ] as const;

  let sample = $state<Assignment['sample']>('same');
  const name = $props.id();

  async function assign(chosen: Assignment['sample']): Promise<Assignment> {
    const probe = await plan();
    const count = probe.items.length;
    const needsPool = chosen === 'own' && probe.source.kind === 'file';
    const carried = needsPool ? await plan({ limit: MAX_SHARED_ITEMS }) : probe;
    return assignmentOf(carried, { count, sample: chosen });
  }
</script>

<ShareButton {disabled} {small} prepare={() => assign(sample)}>
  {#if hasMore}<div role="radiogroup" aria-label="What each student gets">
      <Fields minWidth="14rem">
        {#each SAMPLES as { id, label, help } (id)}
          <Choice
            type="radio"
            {name}
            {label}
            checked={sample === id}
            onchange={() => (sample = id)}
          >
            {help}
          </Choice>
        {/each}
      </Fields>
    </div>{/if}
</ShareButton>
