<script lang="ts">
  import Intro from '../components/Intro.svelte';
  import Lazy from '../components/Lazy.svelte';
  import Page from '../components/Page.svelte';
  import NewRunPage from '../runs/NewRunPage.svelte';
  import { isSetupRoute } from '../runs/routes.ts';
  import RunList from '../runs/RunList.svelte';
  import { kind } from '../runs/experiment-kind.ts';

  let { item }: { item: string | null } = $props();
</script>

{#key item}
  {#if !item}
    <Page title="Experiments">
      <Intro question="Does a second thought pay?">
        Give a model questions with known answers, with and without reflection. You get what each
        strategy gained, what it cost, and whether the difference is real. It all runs on this
        device.
      </Intro>
      <RunList {kind} label="Experiments" />
    </Page>
  {:else if isSetupRoute(item)}
    <NewRunPage {kind} route={item}>
      {#snippet children(earlier, earlierOptions)}
        <Lazy load={() => import('./setup/SetupForm.svelte')} props={{ earlier, earlierOptions }} />
      {/snippet}
    </NewRunPage>
  {:else}
    <Lazy load={() => import('./results/ExperimentPage.svelte')} props={{ id: item }} />
  {/if}
{/key}
