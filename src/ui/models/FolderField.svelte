<!-- @component Copies a GGUF file, or a model or LoRA adapter from a folder, into this browser. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { Fault, messageOf } from '../../engine/fault.ts';
  import { isMlcBuild, splitBase, type ByteListener, type ModelName } from '../../engine/spec.ts';
  import type { UploadedFile } from '../../lab/runs/uploads.ts';
  import { formatBytes } from '../../store/bytes.ts';
  import FileButton from '../components/FileButton.svelte';
  import Meter from '../components/Meter.svelte';
  import Note from '../components/Note.svelte';
  import { library } from './device.svelte.ts';
  import HubField from './HubField.svelte';

  interface Props {
    /** Makes the whole page a place to drop a GGUF file. */
    takesDrops?: boolean;
    /** Files that are added as soon as the field is shown. */
    initial?: File[];
    onAdded: (name: ModelName) => void;
  }

  let { takesDrops = false, initial = [], onAdded }: Props = $props();

  let root: HTMLElement;
  let isOver = $state(false);
  let copying = $state.raw<{ done: number; total: number; controller: AbortController } | null>(
    null,
  );
  let errorMessage = $state('');
  /** The last adapter's files are kept, so that it can be added again on another base. */
  let adapter = $state.raw<{ files: File[]; base: string | null } | null>(null);
  let asksBase = $state(false);

  // Only our own engine can apply an adapter.
  const bases = $derived(
    (library.listing?.models ?? []).filter(
      ({ spec, state, base, route }) =>
        state === 'ready' && !base && !isMlcBuild(spec.id) && route !== 'export',
    ),
  );

  onMount(() => {
    const files = initial;
    if (files.length > 0) void add(files);
  });

  const addFiles = (picked: UploadedFile[]): Promise<void> =>
    add(picked.map(({ file }) => file as File));

  function onDrag(event: DragEvent): void {
    if (!takesDrops || !event.dataTransfer?.types.includes('Files')) return;
    // A dialog takes the drop from the screen behind it.
    if (document.querySelector('[role=dialog]') !== root.closest('[role=dialog]')) return;
    event.preventDefault();
    isOver = event.type === 'dragover';
    if (event.type !== 'drop' || copying) return;
    root.scrollIntoView({ block: 'nearest' });
    void add([...event.dataTransfer.files]);
  }

  async function add(files: File[], base?: ModelName): Promise<void> {
    const controller = new AbortController();
    [copying, errorMessage, adapter, asksBase] = [
      { done: 0, total: 0, controller },
      '',
      null,
      false,
    ];
    try {
      const { addFolder } = await import('../../engine/hosts/browser/stored-models.ts');
      const show: ByteListener = ({ done, total }) => (copying = { done, total, controller });
      const name = await addFolder(files, show, base, controller.signal);
      const [, named] = splitBase(name.revision);
      if (named) adapter = { files, base: named.replace(/@main$/, '') };
      await library.refresh();
      onAdded(name);
    } catch (error) {
      if (controller.signal.aborted) return;
      errorMessage = messageOf(error);
      const isAdapter = files.some(({ name }) => name === 'adapter_config.json');
      asksBase = isAdapter && error instanceof Fault && error.code === 'unknown-model';
      if (asksBase) adapter = { files, base: null };
    } finally {
      copying = null;
    }
  }
</script>

<svelte:document ondragover={onDrag} ondragleave={onDrag} ondrop={onDrag} />

<div bind:this={root} class={['vstack', { over: isOver }]}>
  <div class="hstack wrap">
    <FileButton
      label="Open a GGUF file"
      takes="files"
      disabled={copying !== null}
      onPick={addFiles}
    />
    <FileButton
      label="Open a model folder"
      takes="folder"
      disabled={copying !== null}
      onPick={addFiles}
    />
    <Note>
      {takesDrops ? 'Or drop a GGUF file here.' : ''} A folder may hold a checkpoint, a LoRA adapter or
      an ONNX export. Each is copied into this browser, and never uploaded.
    </Note>
  </div>
  {#if copying}
    {const { done, total, controller } = $derived(copying)}
    <Meter label="Copying the model" {done} total={total || 1} />
    <div class="hstack wrap spread numeric">
      <Note>
        {total > 0
          ? `Copying: ${formatBytes(done)} of ${formatBytes(total)}.`
          : 'Reading what it holds…'}
      </Note>
      <button type="button" class="button small" onclick={() => controller.abort()}>Stop</button>
    </div>
  {/if}
  {#if errorMessage}<Note mistake>{errorMessage}</Note>{/if}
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
      help="The model that the adapter was trained on."
      action="Use this base"
      onName={(base) => add(files, base)}
    />
  {:else if adapter}
    <div class="hstack wrap">
      <Note>The adapter goes on {adapter.base}.</Note>
      <button type="button" class="button small" onclick={() => (asksBase = true)}>
        Choose another base
      </button>
    </div>
  {/if}
</div>

<style>
  .hstack {
    gap: 0.35rem 0.75rem;
  }

  .over {
    border-radius: var(--radius);
    outline: 2px dashed var(--focus);
    outline-offset: 0.35rem;
  }
</style>
