<script lang="ts">
  import { setContext } from 'svelte';
  import Intro from '../components/Intro.svelte';
  import Lazy from '../components/Lazy.svelte';
  import Page, { PAGE_LEAD } from '../components/Page.svelte';
  import LessonLinks from '../lessons/LessonLinks.svelte';
  import NewRunPage from '../runs/NewRunPage.svelte';
  import { isSetupRoute } from '../runs/routes.ts';
  import RunList from '../runs/RunList.svelte';
  import { hrefOf } from '../shell/navigation.svelte.ts';
  import { SHARED } from './classroom/shared-link.svelte.ts';
  import { kind } from './kind.ts';

  let { item }: { item: string | null } = $props();

  const TABS = [
    ['hand', 'One problem'],
    [null, 'Many problems'],
    ['class', 'Class'],
  ] as const;

  setContext(PAGE_LEAD, tabs);
</script>

{#snippet tabs()}
  {#if TABS.some(([route]) => route === item)}
    <nav class="hstack text-md" aria-label="Probes">
      {#each TABS as [route, label] (route)}
        <a
          href={hrefOf('probes', route ?? undefined)}
          aria-current={route === item ? 'page' : undefined}
        >
          {label}
        </a>
      {/each}
    </nav>
  {/if}
{/snippet}

{#key item}
  {#if item === null}
    <Page title="Probes" wide>
      <Intro question="Can a model recover from a wrong turn?">
        A probe plants a wrong chain of thought, adds a word such as “Wait,”, and lets the model go
        on.
        <a href={hrefOf(kind.screen, 'hand')}>Watch it happen once</a>, or run many problems to
        learn how often the model recovers, and whether it says so. The method is that of
        “Rethinking Reflection in Pre-Training” (arXiv 2504.04022), and it all runs on this device.
      </Intro>
      <LessonLinks ids={['wait', 'explicit', 'hurts']} />
      <RunList {kind} label="Saved probes" />
    </Page>
  {:else if item === 'hand'}
    <Lazy load={() => import('./playground/Playground.svelte')} props={{}} />
  {:else if item === 'class'}
    <Lazy load={() => import('./classroom/ClassTab.svelte')} props={{}} />
  {:else if isSetupRoute(item)}
    <NewRunPage {kind} route={item}>
      {#snippet children(earlier)}
        <Lazy load={() => import('./setup/SetupForm.svelte')} props={{ earlier }} />
      {/snippet}
    </NewRunPage>
  {:else if item.startsWith(SHARED)}
    <Lazy
      load={() => import('./classroom/OpenShared.svelte')}
      props={{ payload: item.slice(SHARED.length) }}
    />
  {:else if item}
    <Lazy load={() => import('./results/ProbePage.svelte')} props={{ id: item }} />
  {/if}
{/key}

<style>
  nav {
    gap: 1.25rem;
    margin-bottom: -0.5rem;
    border-bottom: 1px solid var(--line);
  }

  nav a {
    margin-bottom: -1px;
    padding: 0.25rem 0 0.5rem;
    border-bottom: 2px solid transparent;
    color: var(--ink-soft);
    font-weight: 500;
    text-decoration: none;

    &:hover {
      color: var(--ink);
    }

    &[aria-current] {
      border-color: var(--accent);
      color: var(--ink);
    }
  }
</style>
