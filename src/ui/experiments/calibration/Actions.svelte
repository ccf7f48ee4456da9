<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Download from '@lucide/svelte/icons/download';
  import { displayName } from '../../../engine/catalogue.ts';
  import { badInput } from '../../../engine/fault.ts';
  import { slug } from '../../../lab/runs/export.ts';
  import type { UploadedFile } from '../../../lab/runs/uploads.ts';
  import {
    checkCalibrationSize,
    isCalibrationFor,
    readCalibration,
    shippedFor,
    writeCalibration,
    type Calibration,
  } from '../../../reflection/gate/calibration.ts';
  import { ANSWER_KINDS } from '../../../reflection/gate/kind.ts';
  import { decodeText } from '../../../reflection/text/decode.ts';
  import {
    deleteCalibration,
    ownCalibration,
    saveCalibration,
  } from '../../../store/settings/calibrations.ts';
  import FileButton from '../../components/FileButton.svelte';
  import Note from '../../components/Note.svelte';
  import { attempt } from '../../notices.svelte.ts';
  import { stored } from '../../stored.svelte.ts';

  let { calibration }: { calibration: Calibration } = $props();

  const model = $derived({ id: calibration.model, precision: calibration.precision });
  const name = $derived(`${displayName(model.id)} at ${model.precision}`);
  const json = $derived(encodeURIComponent(writeCalibration(calibration)));
  const isShipped = $derived(shippedFor(model) !== null);
  const own = stored(() => {
    const wanted = model;
    return () => ownCalibration(wanted);
  });
  const isSaved = $derived(
    ANSWER_KINDS.every((kind) => {
      const made = calibration.kinds[kind];
      return !made || JSON.stringify(made) === JSON.stringify(own.current?.kinds[kind]);
    }),
  );

  async function open([{ path, file }]: UploadedFile[]): Promise<void> {
    checkCalibrationSize(file.size);
    const read = readCalibration(await decodeText(path, new Uint8Array(await file.arrayBuffer())));
    if (!isCalibrationFor(read, model)) {
      throw badInput(
        `It is for ${read.model} at ${read.precision}. Open it from a run of that model.`,
      );
    }
    await saveCalibration(read);
  }
</script>

<div class="button-row">
  <button
    class={['button', { primary: !isSaved }]}
    onclick={() => attempt('save the calibration', saveCalibration(calibration))}
  >
    {#if isSaved}<Check size={15} /> Saved for this model{:else}Save for this model{/if}
  </button>
  <a class="button" href="data:application/json,{json}" download="{slug(name)}-calibration.json">
    <Download size={16} /> Download JSON
  </a>
  <FileButton
    label="Use a calibration file"
    takes="file"
    onPick={(files) => attempt('use that file', open(files))}
  />
  {#if own.current}
    <button
      class="button quiet"
      onclick={() => attempt('remove the calibration', deleteCalibration(model))}
    >
      {isShipped ? 'Go back to the shipped one' : 'Remove my calibration'}
    </button>
  {/if}
</div>
<div role="status">
  <Note>
    In chat and in new experiments, {name}
    {#if own.current}
      uses your calibration from {own.current.source}.
    {:else}
      {isShipped ? 'uses the shipped calibration.' : 'has no calibration, and learns as it goes.'}
    {/if}
  </Note>
</div>
