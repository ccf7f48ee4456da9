<!-- @component What the gate knows of the current model, and what it has done lately. -->
<script lang="ts">
  import { displayName } from '../../engine/hosts/browser/catalogue.ts';
  import { shippedFor } from '../../reflection/gate/calibration.ts';
  import { loadUses, ownCalibration } from '../../store/settings/calibrations.ts';
  import { describeCalibration, describeUses } from '../components/trace/captions.ts';
  import { generator } from '../models/slots.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf, layout } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';

  const status = stored(() => {
    const { state } = generator;
    const { blindTest } = preferences.current;
    return async () => {
      if (state.status !== 'ready') return 'Once a model is ready, this says how it is calibrated.';
      // Only a reflected turn adds to the count.
      if (blindTest) return 'The gate’s record is hidden while a blind test runs.';
      const { info } = state.model;
      const [own, uses] = await Promise.all([ownCalibration(info), loadUses(info)]);
      const source = own ? 'yours' : shippedFor(info) && 'shipped';
      const name = `${displayName(info.id)} (${info.precision})`;
      return `${describeCalibration(name, source, uses.length)} ${describeUses(uses)}`;
    };
  });
</script>

<p>
  {status.current}
  <a href={hrefOf('experiments')} onclick={() => (layout.dialog = null)}>
    Calibrate in Experiments
  </a>
</p>

<style>
  p {
    margin: 0;
    padding: 0.6rem 0.8rem;
    border-radius: var(--radius);
    background: var(--panel);
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }
</style>
