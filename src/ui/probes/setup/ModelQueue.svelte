<!-- @component The models in the order in which they run, each with its training tokens. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { specKey } from '../../../engine/spec.ts';
  import type { ProbeModel } from '../../../lab/probes/probe.ts';
  import { SERIES, trainingTokensOf, type Series } from '../../../lab/probes/training.ts';
  import IconButton from '../../components/IconButton.svelte';
  import Note from '../../components/Note.svelte';
  import Select from '../../components/Select.svelte';
  import { specFor } from '../../models/device.svelte.ts';
  import { kind } from '../kind.ts';

  let { models = $bindable() }: { models: ProbeModel[] } = $props();

  const BILLION = 1e9;
  const BILLIONS_OF_PARAMETERS = /-[1-9][\d.]*B\b/;

  const series = $derived(
    SERIES.find((each) => queueOf(each).map(specKey).join() === models.map(specKey).join()),
  );

  const heavy = $derived(
    models.find(
      ({ id, device, precision }) =>
        device === 'wasm' && precision !== 'q8' && BILLIONS_OF_PARAMETERS.test(id),
    ),
  );

  function queueOf(chosen: Series): ProbeModel[] {
    return chosen.models.map((model) => ({ ...model, ...specFor(model) }));
  }

  function inBillions(tokens: number | null | undefined): number | null {
    return tokens ? tokens / BILLION : null;
  }

  function setTokens(at: number, billions: number | null): void {
    const { trainingTokens, ...model } = models[at];
    const given = billions && billions > 0 && { trainingTokens: Math.round(billions * BILLION) };
    models = models.with(at, { ...model, ...(given || {}) });
  }
</script>

<Select
  label="A ready series of models"
  help={series?.description ?? 'Sizes or checkpoints of one model, in place of the queue below.'}
  options={[['', 'None'], ...SERIES.map(({ id, label }) => [id, label] as const)]}
  value={series?.id ?? ''}
  onChange={(id) => (models = SERIES.filter((each) => each.id === id).flatMap(queueOf))}
/>
{#if models.length > 0}
  <div class="vstack gap-xs inset">
    <div class="hstack spread eyebrow" aria-hidden="true">
      <span>Queue</span><span>Training tokens, in billions</span>
    </div>
    <ol class="vstack gap-xs text-md" aria-label="Queue">
      {#each models as model, at (specKey(model))}
        {const name = $derived(kind.nameModel(model))}
        <li class="hstack">
          <span class="grow break-words">{at + 1}. {name}</span>
          <input
            class="input"
            type="number"
            min="0"
            max={BILLION}
            step="any"
            aria-label="Training tokens of {name}, in billions"
            placeholder={String(inBillions(trainingTokensOf(model)) ?? 'Not known')}
            value={inBillions(model.trainingTokens)}
            onchange={({ currentTarget }) => setTokens(at, currentTarget.valueAsNumber)}
          />
          <IconButton
            icon={X}
            label="Remove {name}"
            onclick={() => (models = models.toSpliced(at, 1))}
          />
        </li>
      {/each}
    </ol>
    <Note>Training tokens only place a model on the chart across training.</Note>
  </div>
{/if}
{#if heavy}
  <Note mistake>
    Without a GPU, a browser is unlikely to hold {kind.nameModel(heavy)}, and the run would stop
    there. Remove it from the queue, or use the command line.
  </Note>
{/if}

<style>
  input {
    width: 7.5rem;
  }
</style>
