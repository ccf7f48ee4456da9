<script lang="ts">
  import Lazy from '../components/Lazy.svelte';
  import { AGAIN, NEW } from '../runs/routes.ts';
  import { kind } from './kind.ts';
  import RunList from '../runs/RunList.svelte';
  import Intro from '../components/Intro.svelte';
  import Page from '../components/Page.svelte';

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
  {:else if item === NEW || item.startsWith(AGAIN)}
    <Lazy
      load={() => import('./setup/SetupPage.svelte')}
      props={{ againId: item === NEW ? null : item.slice(AGAIN.length) }}
    />
  {:else}
    <Lazy load={() => import('./results/ExperimentPage.svelte')} props={{ id: item }} />
  {/if}
{/key}
