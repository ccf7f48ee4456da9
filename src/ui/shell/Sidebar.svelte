<script lang="ts">
  import Settings from '@lucide/svelte/icons/settings-2';
  import ConversationList from '../conversations/ConversationList.svelte';
  import { readiness } from '../offline/readiness.svelte.ts';
  import OfflineLabel from '../offline/OfflineLabel.svelte';
  import Logo from './Logo.svelte';
  import { currentRoute, hrefOf, layout } from './navigation.svelte.ts';
  import { SCREENS } from './screens.ts';

  const [chat, ...others] = SCREENS;
  const route = $derived(currentRoute());

  readiness.watch();

  function open(dialog: 'settings' | 'offline'): void {
    layout.drawerOpen = false;
    layout.dialog = dialog;
  }
</script>

{#snippet link({ id, label, icon: Icon }: (typeof SCREENS)[number], size: number)}
  {const current = $derived(route.screen === id && (id !== 'chat' || !route.item))}
  <a
    class="entry"
    href={hrefOf(id)}
    aria-current={current ? 'page' : undefined}
    onclick={() => (layout.drawerOpen = false)}
  >
    <Icon {size} />
    {label}
  </a>
{/snippet}

<nav aria-label="Screens and conversations">
  <div class="brand hstack"><Logo size={26} /> Second Thought</div>
  {@render link(chat, 16)}
  <ConversationList />
  <div class="others" role="group" aria-label="Explore" style:--rows={Math.ceil(others.length / 2)}>
    {#each others as screen (screen.id)}{@render link(screen, 14)}{/each}
  </div>
  <button class="entry offline" aria-haspopup="dialog" onclick={() => open('offline')}>
    <OfflineLabel size={16} />
  </button>
  <button class="entry" onclick={() => open('settings')}><Settings size={16} /> Settings</button>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 2px;
    height: 100%;
    padding: 0 0.6rem 0.6rem;
    overflow-y: auto;
    background: var(--panel);
    container-type: inline-size;
  }

  .brand {
    flex: none;
    min-height: 3.5rem;
    padding: 0 0.3rem;
    font: 600 1.125rem var(--serif);
    letter-spacing: -0.01em;
  }

  .entry {
    display: flex;
    align-items: center;
    gap: 0.6rem;
    padding: 0.45rem 0.6rem;
    border: 0;
    border-radius: 8px;
    background: none;
    color: var(--ink);
    font-size: 0.875rem;
    font-weight: 500;
    text-decoration: none;
    outline-offset: -2px;
    cursor: pointer;

    &:hover,
    &[aria-current] {
      background: var(--hover);
    }
  }

  .others {
    display: grid;
    grid-auto-flow: column;
    grid-template-rows: repeat(var(--rows), auto);
    gap: 1px;
    margin-bottom: 0.25rem;
    padding-block: 0.4rem;
    border-block: 1px solid var(--line);

    .entry {
      gap: 0.45rem;
      padding: 0.4rem 0.4rem 0.4rem 0.65rem;
      font-size: 0.8125rem;
      font-weight: 400;
      white-space: nowrap;

      &:not(:hover, [aria-current]) {
        color: var(--ink-soft);
      }
    }
  }

  /* Large text leaves room for only one column. */
  @container (max-width: 15rem) {
    .others {
      grid-auto-flow: row;

      .entry {
        white-space: normal;
      }
    }
  }

  .offline {
    color: var(--ink-soft);
    font-weight: 400;
  }
</style>
