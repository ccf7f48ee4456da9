<!-- @component The chat's two models, and what they take together. -->
<script lang="ts">
  import { displayName } from '../../../engine/hosts/browser/catalogue.ts';
  import { formatBytes } from '../../../store/bytes.ts';
  import { memoryBudget, memoryOf, memoryOfAll } from '../../../store/models/fit.ts';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import type { Chooser } from '../chooser.svelte.ts';
  import { describeRoute } from '../describe.ts';
  import { device } from '../device.svelte.ts';
  import Processor from '../Processor.svelte';
  import { critic, generator } from '../slots.svelte.ts';

  let { chooser }: { chooser: Chooser } = $props();

  const { situation } = $derived(device);
  const specs = $derived([generator, critic].flatMap(({ state }) => state.spec ?? []));
  const isSized = $derived(specs.every((spec) => memoryOf(spec, situation) !== null));
</script>

<section aria-label="In use">
  <Fields least="14rem">
    {#each [generator, critic] as slot (slot.role)}
      {const { state } = $derived(slot)}
      {const { spec } = $derived(state)}
      {const isCritic = $derived(slot === critic)}
      <div class="role">
        <div>
          <p class="eyebrow">{isCritic ? 'The critic reviews' : 'The model answers'}</p>
          <strong>{spec ? displayName(spec.id) : isCritic ? 'The same model' : 'None yet'}</strong>
          <Note>
            {#if spec}{describeRoute(
                spec,
                state.status === 'ready' ? state.model.info.precision : null,
              )}
            {:else if isCritic}It needs no more memory.
            {:else}Choose one below.{/if}
          </Note>
        </div>
        {#if isCritic && spec}
          <button class="button small" onclick={() => chooser.load(critic, null)}>
            Use no critic
          </button>
        {/if}
      </div>
    {/each}
  </Fields>
  {#if specs.length > 0 && isSized}
    <Note>
      That takes about {formatBytes(memoryOfAll(specs, situation))} of memory, of the {formatBytes(
        memoryBudget(situation.profile),
      )} that this device can probably spare.
    </Note>
  {/if}
  <Processor />
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
  }

  .role {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 0.75rem;
    padding: 0.75rem 0.9rem;
    border-radius: var(--radius);
    background: var(--panel);
    overflow-wrap: anywhere;
  }

  strong {
    font: 600 1.1875rem var(--serif);
  }

  button {
    flex: none;
  }
</style>
