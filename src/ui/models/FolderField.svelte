<!-- @component Copies a GGUF file, or a model or LoRA adapter from a folder, into this browser. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { Fault, messageOf } from '../../engine/fault.ts';
  import { isMlcBuild, splitBase, type ByteListener, type ModelName } from '../../engine/spec.ts';
  import { formatBytes } from '../../store/bytes.ts';
  import FileButton from '../components/FileButton.svelte';
  import Meter from '../components/Meter.svelte';
  import Note from '../components/Note.svelte';
  import type { Picked } from '../experiments/picked.ts';
  import { library } from './device.svelte.ts';
  import HubField from './HubField.svelte';

  interface Props {
    /** Makes the whole page a place to drop a GGUF file. */
    takesDrops?: boolean;
    /** Files to begin with. */
    initial?: File[];
    onAdded: (name: ModelName) => void;
  }

  let { takesDrops = false, initial = [], onAdded }: Props = $props();

  let root: HTMLElement;
  let isOver = $state(false);
  let copying = $state.raw<{ done: number; total: number; stopper: AbortController } | null>(null);
  let refusal = $state('');
  /** The files of the last adapter, for as long as its base may be asked for or changed. */
  let adapter = $state.raw<{ files: File[]; base: string | null } | null>(null);
  let asksBase = $state(false);

  // Only our own engine can apply an adapter.
  const bases = $derived(
    (library.shelf?.models ?? []).filter(
      ({ spec, state, base, route }) =>
        state === 'ready' && !base && !isMlcBuild(spec.id) && route !== 'export',
    ),
  );

  onMount(() => {
    const files = initial;
    if (files.length > 0) void add(files);
  });

  const addPicked = (picked: Picked[]): Promise<void> =>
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
    const stopper = new AbortController();
    [copying, refusal, adapter, asksBase] = [{ done: 0, total: 0, stopper }, '', null, false];
    try {
      const { addFolder } = await import('../../engine/hosts/browser/library.ts');
      const show: ByteListener = ({ done, total }) => (copying = { done, total, stopper });
      const name = await addFolder(files, show, base, stopper.signal);
      const [, named] = splitBase(name.revision);
      if (named) adapter = { files, base: named.replace(/@main$/, '') };
      await library.refresh();
      onAdded(name);
    } catch (error) {
      if (stopper.signal.aborted) return;
      refusal = messageOf(error);
      const isAdapter = files.some(({ name }) => name === 'adapter_config.json');
      asksBase = isAdapter && error instanceof Fault && error.code === 'unknown-model';
      if (asksBase) adapter = { files, base: null };
    } finally {
      copying = null;
    }
  }
</script>

<svelte:document ondragover={onDrag} ondragleave={onDrag} ondrop={onDrag} />

<div bind:this={root} class={['stack', { over: isOver }]}>
  <div class="line">
    <FileButton
      label="Open a GGUF file"
      takes="files"
      disabled={copying !== null}
      onPick={addPicked}
    />
    <FileButton
      label="Open a model folder"
      takes="folder"
      disabled={copying !== null}
      onPick={addPicked}
    />
    <Note>
      {takesDrops ? 'Or drop a GGUF file here.' : ''} A folder may hold a checkpoint, a LoRA adapter or
      an ONNX export. Each is copied into this browser, and never uploaded.
    </Note>
  </div>
  {#if copying}
    {const { done, total, stopper } = $derived(copying)}
    <Meter label="Copying the model" {done} total={total || 1} />
    <div class="line doing">
      <Note>
        {total > 0
          ? `Copying: ${formatBytes(done)} of ${formatBytes(total)}.`
          : 'Reading what it holds…'}
      </Note>
      <button type="button" class="button small" onclick={() => stopper.abort()}>Stop</button>
    </div>
  {/if}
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
      help="The model that the adapter was trained on."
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

  .doing {
    justify-content: space-between;
    font-variant-numeric: tabular-nums;
  }

  .over {
    border-radius: var(--radius);
    outline: 2px dashed var(--focus);
    outline-offset: 0.35rem;
  }
</style>
