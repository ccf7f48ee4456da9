<script lang="ts">
  import { chatIsGenerating } from '../chat/state.svelte.ts';
  import Lazy from '../components/Lazy.svelte';
  import { pool } from '../models/shared-pool.ts';
  import { critic, generator } from '../models/slots.svelte.ts';
  import { preferences } from '../preferences.svelte.ts';
  import { currentRoute, layout, navigate } from './navigation.svelte.ts';
  import Notices from './Notices.svelte';
  import { SCREENS } from './screens.ts';
  import Sidebar from './Sidebar.svelte';

  const loadModal = (): Promise<typeof import('../components/Modal.svelte')> =>
    import('../components/Modal.svelte');

  const route = $derived(currentRoute());
  const screen = $derived(SCREENS.find(({ id }) => id === route.screen) ?? SCREENS[0]);
  const generating = $derived(chatIsGenerating());
  let main: HTMLElement;

  $effect(() => pool.holdBackground(generating));

  $effect(() => {
    document.documentElement.dataset.theme = preferences.current.theme;
    const { backgroundColor } = getComputedStyle(document.body);
    document.querySelector('meta[name=theme-color]')?.setAttribute('content', backgroundColor);
  });

  async function onkeydown(event: KeyboardEvent): Promise<void> {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || layout.dialog) return;
    const key = (event.shiftKey ? 'shift+' : '') + event.key.toLowerCase();
    if (key === 'shift+o') {
      event.preventDefault();
      navigate('chat');
    } else if (key === 'k') {
      event.preventDefault();
      if (layout.narrow) await loadModal();
      layout.showSidebar(true);
      await new Promise(requestAnimationFrame);
      document.querySelector<HTMLElement>('nav [type=search]')?.focus();
    }
  }

  function skipToMain(): void {
    (main.querySelector<HTMLElement>('[data-main-field]') ?? main).focus();
  }
</script>

<svelte:window {onkeydown} onbeforeunload={(event) => generating && event.preventDefault()} />

{#snippet sidebar()}<Sidebar />{/snippet}
{#snippet offlineStatus()}
  <Lazy load={() => import('../offline/OfflineStatus.svelte')} props={{}} />
{/snippet}

<div class="app">
  <button class="button skip" onclick={skipToMain}>Skip the sidebar</button>
  {#if layout.sidebarOpen && layout.narrow}
    <Lazy
      load={loadModal}
      props={{
        title: 'Menu',
        shape: 'drawer' as const,
        onClose: () => layout.showSidebar(false),
        children: sidebar,
      }}
    />
  {:else if layout.sidebarOpen}
    <div class="side"><Sidebar /></div>
  {/if}
  <main bind:this={main} tabindex="-1">
    <Notices />
    <Lazy load={screen.load} props={{ item: route.item }} />
  </main>
</div>

{#if layout.dialog === 'settings'}
  <Lazy load={() => import('../settings/SettingsDialog.svelte')} props={{}} />
{:else if layout.dialog === 'offline'}
  <Lazy
    load={loadModal}
    props={{
      title: 'Without a network',
      onClose: () => (layout.dialog = null),
      children: offlineStatus,
    }}
  />
{:else if layout.dialog}
  <Lazy
    load={() => import('../models/ModelDialog.svelte')}
    props={{ target: layout.dialog === 'critic' ? critic : generator }}
  />
{/if}

<style>
  .app {
    display: flex;
    height: 100dvh;
  }

  .side {
    flex: none;
    width: 16.5rem;
    border-right: 1px solid var(--line);
  }

  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    outline: none;
  }

  .skip {
    position: fixed;
    z-index: 60;
    top: 0.5rem;
    left: 0.5rem;

    &:not(:focus) {
      translate: 0 -200%;
    }
  }
</style>
