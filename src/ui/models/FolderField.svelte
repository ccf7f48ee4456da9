<!-- @component Copies a model or a LoRA adapter from a folder into this browser. -->
<script lang="ts">
  import { isMlcBuild, splitBase, type ModelName } from '../../engine/spec.ts';
  import { Fault, messageOf } from '../../engine/fault.ts';
  import FileButton from '../experiments/parts/FileButton.svelte';
  import Meter from '../experiments/parts/Meter.svelte';
  import Note from '../experiments/parts/Note.svelte';
  import HubField from './HubField.svelte';
  import { library } from './library.svelte.ts';

  let { onAdded }: { onAdded: (name: ModelName) => void } = $props();

  let copying = $state.raw<{ done: number; total: number } | null>(null);
  let refusal = $state('');
  /** The files of the last adapter, for as long as its base may be asked for or changed. */
  let adapter = $state.raw<{ files: File[]; base: string | null } | null>(null);
  let asksBase = $state(false);

  // An adapter is merged into exact weights, which exports and WebLLM's builds do not have.
  const bases = $derived(
    (library.shelf?.models ?? []).filter(
      ({ spec, state, base }) =>
        state === 'ready' && !base && !isMlcBuild(spec.id) && (spec.precision ?? 'f32') === 'f32',
    ),
  );

  async function add(files: File[], base?: ModelName): Promise<void> {
    [copying, refusal, adapter, asksBase] = [{ done: 0, total: 1 }, '', null, false];
    try {
      const { addFolder } = await import('../../models/library.ts');
      const name = await addFolder(files, (progress) => (copying = progress), base);
      const [, named] = splitBase(name.revision);
      if (named) adapter = { files, base: named.replace(/@main$/, '') };
      await library.refresh();
      onAdded(name);
    } catch (error) {
      refusal = messageOf(error);
      asksBase = error instanceof Fault && error.code === 'unknown-model';
      if (asksBase) adapter = { files, base: null };
    } finally {
      copying = null;
    }
  }
</script>

<div class="stack">
  <div class="line">
    <FileButton
      label="Open a model folder"
      takes="folder"
      disabled={copying !== null}
      onPick={(picked) => add(picked.map(({ file }) => file as File))}
    />
    <Note>A checkpoint, an ONNX export or a LoRA adapter. It is copied, and never uploaded.</Note>
  </div>
  {#if copying}<Meter label="Copying the folder" done={copying.done} total={copying.total} />{/if}
  {#if refusal}<Note mistake>{refusal}</Note>{/if}
  {#if adapter && asksBase}
    {const { files } = $derived(adapter)}
    <div class="button-row">
      {#each bases as { name, spec }, at (at)}
        <button type="button" class="button small" onclick={() => add(files, spec)}>
          Put it on {name}
        </button>
      {/each}
    </div>
    <HubField
      label="Its base on the hub"
      help="The checkpoint that the adapter was trained on."
      action="Use this base"
      onName={(base) => add(files, base)}
    />
  {:else if adapter}
    <div class="line">
      <Note>The adapter goes on {adapter.base}.</Note>
      <button type="button" class="button small" onclick={() => (asksBase = true)}>
        Choose another base
      </button>
    </div>
  {/if}
</div>

<style>
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
  }

  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.35rem 0.75rem;
  }
</style>
