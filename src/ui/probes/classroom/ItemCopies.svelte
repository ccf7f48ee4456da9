<!-- @component One item, with each text that any student's model wrote after each trigger. -->
<script lang="ts">
  import {
    studentsWhoLabelled,
    versionsOf,
    type Copy,
  } from '../../../lab/probes/classroom/merge.ts';
  import type { ChainName, Probe, ProbeResult } from '../../../lab/probes/probe.ts';
  import type { ProbeItem } from '../../../lab/probes/problem.ts';
  import { PROTOCOLS } from '../../../lab/probes/protocols.ts';
  import { triggerLabels } from '../../../lab/probes/triggers.ts';
  import { clipped } from '../../../lab/runs/labels.ts';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import { describeVerdict } from '../chain/describe.ts';
  import Passage from './Passage.svelte';
  import Votes from './Votes.svelte';

  interface Props {
    probe: Probe;
    item: ProbeItem;
    chain: ChainName;
    pooled: ProbeResult;
    copies: Copy[];
  }

  let { probe, item, chain, pooled, copies }: Props = $props();
</script>

<Passage title="The model was asked" text={PROTOCOLS[probe.protocol].ask(item)}>
  <Note>Right answer: <bdi>{clipped(item.target.join(' · '))}</bdi></Note>
</Passage>
{#if probe.reflection === 'self'}
  <Note>The model’s own attempt is in the student’s trace, which is not handed in.</Note>
{:else if chain === 'wrong'}
  <Passage title="Wrong chain" text={item.wrong!.text} mistake={item.wrong!.mistake} />
{:else if item.clean}
  <Passage title="Right chain" text={item.clean} />
{/if}
<Fields minWidth="16rem">
  {#each triggerLabels(probe.triggers) as title, trigger (trigger)}
    {#each versionsOf(copies, chain, trigger) as version (version.continuation.text)}
      {const { text } = $derived(version.continuation)}
      {const counts = $derived(text === pooled[chain]?.continuations?.[trigger].text)}
      <Passage title={counts ? title : `${title} · a copy that does not count`} {text}>
        <Note><strong>{clipped(describeVerdict(version.continuation))}</strong></Note>
        <Votes
          explicit={studentsWhoLabelled(version, true)}
          notExplicit={studentsWhoLabelled(version, false)}
        />
      </Passage>
    {/each}
  {/each}
</Fields>
