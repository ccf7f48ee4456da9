<script lang="ts">
  import { displayName } from '../../models/catalogue.ts';
  import { parseModelName, specKey, type ModelSpec } from '../../models/spec.ts';
  import { messageOf } from '../../reflection/fault.ts';
  import { fieldKeys } from '../keys.ts';
  import Modal from '../parts/Modal.svelte';
  import Segmented from '../parts/Segmented.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { layout } from '../shell/layout.svelte.ts';
  import { device, specFor } from './device.svelte.ts';
  import ModelRow from './ModelRow.svelte';
  import OfferDetails from './OfferDetails.svelte';
  import type { ModelSlot } from './slots.svelte.ts';

  let { target }: { target: ModelSlot } = $props();

  const PROCESSORS = [
    { id: 'gpu', label: 'GPU' },
    { id: 'cpu', label: 'CPU' },
  ] as const;

  const id = $props.id();
  let typed = $state('');
  let mistake = $state('');

  const forCritic = $derived(target.role === 'critic');
  const currentKey = $derived(target.state.spec && specKey(target.state.spec));
  const unlisted = $derived(
    preferences.current.usedModels.filter((used) =>
      device.offers.every(({ spec }) => specKey(spec) !== specKey(used)),
    ),
  );

  function close(): void {
    layout.dialog = forCritic ? 'settings' : null;
  }

  function pick(spec: ModelSpec | null): void {
    if (spec) void target.load(spec);
    else target.clear();
    close();
  }

  function pickTyped(): void {
    try {
      pick(specFor(parseModelName(typed)));
    } catch (error) {
      mistake = messageOf(error);
    }
  }
</script>

<Modal title={forCritic ? 'Choose a critic' : 'Choose a model'} onClose={close}>
  {#if device.profile}
    {const { gpu, threads } = $derived(device.profile)}
    <p>
      {#if gpu}
        Models run on this device’s GPU ({gpu.name}).
      {:else}
        {device.hasGpu ? 'Models' : 'This browser offers no GPU, so models'} run on the CPU, on {threads}
        {threads === 1 ? 'thread' : 'threads'}.
      {/if}
      Each is downloaded once, and then works offline.
    </p>
    {#if device.hasGpu}
      <div class="button-row">
        <Segmented
          label="Run on"
          options={PROCESSORS}
          value={gpu ? 'gpu' : 'cpu'}
          onChange={(processor) => preferences.change({ useGpu: processor === 'gpu' })}
        />
      </div>
    {/if}
  {/if}

  <div class="stack">
    {#if forCritic}
      <ModelRow name="The same model" current={!currentKey} onPick={() => pick(null)}>
        It reviews its own drafts, and needs no more memory.
      </ModelRow>
    {/if}
    {#each device.offers as offer, index (offer.spec.id)}
      <ModelRow
        name={offer.name}
        badge={index === 0 && !forCritic ? 'Recommended' : undefined}
        current={specKey(offer.spec) === currentKey}
        onPick={() => pick(offer.spec)}
      >
        <OfferDetails {offer} />
      </ModelRow>
    {/each}
    {#each unlisted as spec (specKey(spec))}
      <ModelRow
        name={displayName(spec.id)}
        badge="Used before"
        current={specKey(spec) === currentKey}
        onPick={() => pick(spec)}
      >
        {spec.id}@{spec.revision}, on the {spec.device === 'webgpu' ? 'GPU' : 'CPU'}
      </ModelRow>
    {/each}
  </div>

  <div class="stack">
    <label for={id}>Or any model on the Hugging Face hub</label>
    <div class="typed">
      <input
        {id}
        class="input"
        placeholder="owner/name"
        autocapitalize="off"
        spellcheck="false"
        aria-describedby="{id}-help"
        aria-invalid={mistake !== ''}
        bind:value={typed}
        oninput={() => (mistake = '')}
        onkeydown={fieldKeys(pickTyped)}
      />
      <button class="button" disabled={!typed.trim()} onclick={pickTyped}>Load</button>
    </div>
    <p id="{id}-help" class={{ mistake }} aria-live="polite">
      {mistake ||
        'An ONNX export, or a Llama, Qwen2 or Qwen3 checkpoint. Add @revision to pin a version.'}
    </p>
  </div>
</Modal>

<style>
  p {
    margin: 0;
    color: var(--ink-soft);
    font-size: 0.8125rem;
    overflow-wrap: anywhere;
  }

  .mistake {
    color: var(--danger);
  }

  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }

  label {
    font-size: 0.875rem;
    font-weight: 500;
  }

  .typed {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0.5rem;
  }
</style>
