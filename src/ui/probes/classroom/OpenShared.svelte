<!-- @component Where a shared link or file opens. -->
<script lang="ts">
  import { messageOf } from '../../../engine/fault.ts';
  import { decodeShared } from '../../../lab/probes/classroom/setup.ts';
  import BackLink from '../../components/BackLink.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Page from '../../components/Page.svelte';
  import { chosenSetup, openSetupFile } from './shared-link.svelte.ts';
  import SharedProbe from './SharedProbe.svelte';
  import SharedProblem from './SharedProblem.svelte';

  /** Empty where the set-up is a file. */
  let { payload }: { payload: string } = $props();

  const source = $derived(payload || chosenSetup());
</script>

{#snippet unopened(message: string)}
  <Page title="Shared set-up">
    <BackLink screen="probes" />
    <FaultCard {message}>
      <FileButton label="Open a set-up file" takes="file" onPick={openSetupFile} />
    </FaultCard>
  </Page>
{/snippet}

{#if source}
  {#await decodeShared(source) then shared}
    {#if shared.kind === 'probe'}
      <SharedProbe assignment={shared} />
    {:else}
      <SharedProblem problem={shared.problem} />
    {/if}
  {:catch error}
    {@render unopened(messageOf(error))}
  {/await}
{:else}
  {@render unopened('This address holds no set-up. Copy the whole link, or choose the file again.')}
{/if}
