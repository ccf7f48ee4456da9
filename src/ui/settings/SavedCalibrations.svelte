<!-- @component The person's own calibrations, which outlast the runs that they came from. -->
<script lang="ts">
  import { displayName } from '../../engine/hosts/browser/catalogue.ts';
  import { shippedFor, type Calibration } from '../../reflection/gate/calibration.ts';
  import { deleteCalibration, listOwnCalibrations } from '../../store/settings/calibrations.ts';
  import { attempt } from '../notices.svelte.ts';
  import ConfirmDelete from '../components/ConfirmDelete.svelte';
  import { stored } from '../stored.svelte.ts';
  import Field from './Field.svelte';

  const saved = stored(() => listOwnCalibrations);
  let doomed = $state.raw<Calibration | null>(null);

  const nameOf = ({ model, precision }: Calibration): string =>
    `${displayName(model)} at ${precision}`;
</script>

{#if saved.current?.length}
  <section>
    <h3 class="eyebrow">Your calibrations</h3>
    {#each saved.current as calibration (`${calibration.model}:${calibration.precision}`)}
      <Field label={nameOf(calibration)} help="From {calibration.source}.">
        <button
          class="button"
          aria-label="Remove the calibration of {nameOf(calibration)}"
          onclick={() => (doomed = calibration)}
        >
          Remove
        </button>
      </Field>
    {/each}
  </section>
{/if}

{#if doomed}
  {const model = $derived({ id: doomed.model, precision: doomed.precision })}
  <ConfirmDelete
    title="Delete this calibration?"
    onClose={() => (doomed = null)}
    onDelete={() => {
      void attempt('remove the calibration', deleteCalibration(model));
      doomed = null;
    }}
  >
    {nameOf(doomed)} will
    {shippedFor(model) ? 'use the shipped calibration again' : 'learn from your replies instead'}.
  </ConfirmDelete>
{/if}
