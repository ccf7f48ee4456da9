<script lang="ts">
  import { messageOf } from '../../../reflection/fault.ts';
  import { loadExperimentRow, loadPlan } from '../../../store/experiments.ts';
  import { device } from '../../models/device.svelte.ts';
  import FaultCard from '../../parts/FaultCard.svelte';
  import BackLink from '../parts/BackLink.svelte';
  import Page from '../parts/Page.svelte';
  import SetupForm from './SetupForm.svelte';

  let { againId }: { againId: string | null } = $props();

  const loading = $derived(
    againId ? Promise.all([loadPlan(againId), loadExperimentRow(againId)]) : [],
  );
</script>

<Page title="New experiment">
  <BackLink />
  {#await loading then [earlier, row]}
    {#if device.profile}<SetupForm {earlier} earlierOptions={row?.fileOptions ?? null} />{/if}
  {:catch error}
    <FaultCard message={messageOf(error)} />
  {/await}
</Page>
