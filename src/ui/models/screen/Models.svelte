<script lang="ts">
  import Page from '../../components/Page.svelte';
  import Section from '../../components/Section.svelte';
  import OfflineStatus from '../../offline/OfflineStatus.svelte';
  import { Chooser } from '../chooser.svelte.ts';
  import { refreshClassroomModels, device } from '../device.svelte.ts';
  import FitWarning from '../FitWarning.svelte';
  import { critic, generator } from '../slots.svelte.ts';
  import SlotStatus from '../SlotStatus.svelte';
  import Catalogue from './Catalogue.svelte';
  import DeviceFacts from './DeviceFacts.svelte';
  import InUse from './InUse.svelte';
  import SearchModel from './SearchModel.svelte';
  import Speed from './Speed.svelte';
  import Stored from './Stored.svelte';

  /** `critic` opens the catalogue on that role. */
  let { item }: { item: string | null } = $props();

  const chooser = new Chooser();
  void refreshClassroomModels();

  const unsettled = $derived(
    [generator, critic].filter((slot) => slot.state.spec && slot.needsAttention),
  );
</script>

<Page title="Models">
  {#if device.profile}
    <InUse {chooser} />
    <Stored {chooser} />
    <Catalogue {chooser} first={item === 'critic' ? critic : generator} />
    <SearchModel />
    <Speed />
    <DeviceFacts />
    <Section title="Without a network"><OfflineStatus /></Section>
  {/if}
</Page>

<!-- Below the scrolling part, so that it shows wherever on the page the choice was made. -->
{#if unsettled.length > 0}
  <div class="column">
    {#each unsettled as target (target.role)}<SlotStatus {target} />{/each}
  </div>
{/if}

{#if chooser.pending}<FitWarning {chooser} pending={chooser.pending} />{/if}

<style>
  .column {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
    max-height: 50dvh;
    padding-block: 0.5rem 1rem;
    overflow-y: auto;
  }
</style>
