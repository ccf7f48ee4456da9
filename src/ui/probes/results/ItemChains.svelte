<!-- @component One item: its question, and what the model wrote after its wrong chain or its right one. -->
<script lang="ts">
  import { CHAINS, type ChainName, type Probe } from '../../../lab/probes/probe.ts';
  import type { Chain } from '../../../lab/probes/problem.ts';
  import { PROTOCOLS } from '../../../lab/probes/protocols.ts';
  import { probeTraceId } from '../../../lab/probes/runner.ts';
  import type { Entry } from '../../../lab/probes/selection.ts';
  import { clipped, targetText } from '../../../lab/runs/labels.ts';
  import { draftOf } from '../../../reflection/stages.ts';
  import type { Trace } from '../../../reflection/trace.ts';
  import { probeStore } from '../../../store/runs/probes.ts';
  import SavedTrace from '../../components/SavedTrace.svelte';
  import Segmented from '../../components/Segmented.svelte';
  import { attempt } from '../../notices.svelte.ts';
  import ChainView from '../chain/ChainView.svelte';

  interface Props extends Entry {
    probe: Probe;
    /** The chain to show first, if the item has it. */
    first: ChainName;
  }

  let { probe, item, result, first }: Props = $props();

  const LABELS = { wrong: 'Wrong chain', clean: 'Right chain' };

  let chosen = $state<ChainName | null>(null);
  const protocol = $derived(PROTOCOLS[probe.protocol]);
  const names = $derived(CHAINS.filter((each) => result[each]));
  const name = $derived(names.find((each) => each === (chosen ?? first)) ?? names.at(0) ?? 'wrong');
  const outcome = $derived(result[name]);
  const traceId = $derived(
    outcome?.traceId ?? probeTraceId(probe.id, result.model, 'own', item.id),
  );

  function chainIn(trace: Trace): Chain {
    if (probe.reflection === 'situational') {
      return name === 'wrong' ? item.wrong! : { text: item.clean!, mistake: null };
    }
    const written = protocol.attempt.lead + (draftOf(trace)?.text ?? '');
    return { text: protocol.readAttempt(written).chain, mistake: null };
  }

  function onOverrule(trigger: number, explicit: boolean | undefined): void {
    const saving = probeStore.overrule([probe.id, result.model, item.id], name, trigger, explicit);
    void attempt('save your label', saving);
  }
</script>

<dl class="inset">
  <div class="asked">
    <dt class="eyebrow">The model was asked</dt>
    <dd dir="auto">{protocol.ask(item)}</dd>
  </div>
  <div>
    <dt class="eyebrow">Right answer</dt>
    <dd dir="auto">{clipped(targetText(item))}</dd>
    {#if item.wrong?.answer}
      <dt class="eyebrow">The wrong chain’s answer</dt>
      <dd dir="auto">{clipped(item.wrong.answer)}</dd>
    {/if}
  </div>
</dl>
{#if names.length > 1}
  <div>
    <Segmented
      label="Chain"
      options={names.map((id) => ({ id, label: LABELS[id] }))}
      value={name}
      onChange={(id) => (chosen = id)}
    />
  </div>
{/if}
<SavedTrace id={traceId}>
  {#snippet children(trace)}
    <ChainView
      {trace}
      chain={chainIn(trace)}
      triggers={probe.triggers}
      continuations={outcome?.continuations ?? null}
      surprise={outcome?.surprise ?? null}
      question={item.input}
      isClean={name === 'clean'}
      {onOverrule}
    />
  {/snippet}
</SavedTrace>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0 2rem;
    margin: 0;
    padding-bottom: 0.2rem;

    div {
      flex: 1 1 10rem;
      min-width: 0;
    }

    .asked {
      flex: 4 1 22rem;
    }
  }

  dd {
    margin: 0 0 0.5rem;
    font-size: 0.875rem;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
