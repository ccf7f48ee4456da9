<script lang="ts" module>
  /** The dialog reopens at its last tab, because choosing a critic closes it. */
  let current = $state('General');
</script>

<script lang="ts">
  import { Tabs } from 'bits-ui';
  import Modal from '../components/Modal.svelte';
  import { layout } from '../shell/navigation.svelte.ts';
  import DataSettings from './DataSettings.svelte';
  import GeneralSettings from './GeneralSettings.svelte';
  import HouseSettings from './HouseSettings.svelte';
  import ReflectionSettings from './ReflectionSettings.svelte';

  const PAGES = [
    { name: 'General', Page: GeneralSettings },
    { name: 'Reflection', Page: ReflectionSettings },
    { name: 'House rules', Page: HouseSettings },
    { name: 'Your data', Page: DataSettings },
  ];
</script>

<Modal title="Settings" shape="tall" onClose={() => (layout.dialog = null)}>
  <div class="settings">
    <Tabs.Root bind:value={current}>
      <Tabs.List aria-label="Settings">
        {#each PAGES as { name } (name)}<Tabs.Trigger value={name}>{name}</Tabs.Trigger>{/each}
      </Tabs.List>
      {#each PAGES as { name, Page } (name)}
        <Tabs.Content value={name} tabindex={-1}>
          {#if name === current}<Page />{/if}
        </Tabs.Content>
      {/each}
    </Tabs.Root>
  </div>
</Modal>

<style>
  .settings :global {
    [role='tablist'] {
      display: flex;
      gap: min(1.25rem, 3vw);
      border-bottom: 1px solid var(--line);
    }

    [role='tab'] {
      margin-bottom: -1px;
      padding: 0.3rem 0 0.5rem;
      border: 0;
      background: none;
      color: var(--ink-soft);
      font-size: 0.875rem;
      font-weight: 500;
      cursor: pointer;

      &:hover {
        color: var(--ink);
      }

      &[aria-selected='true'] {
        padding-bottom: calc(0.5rem - 2px);
        border-bottom: 2px solid;
        color: var(--ink);
      }
    }

    [role='tabpanel'] {
      outline: none;
    }

    [role='tabpanel'] > section {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      gap: 0.8rem;
      padding-block: 0.95rem;

      + section {
        border-top: 1px solid var(--line);
      }

      &:last-child {
        padding-bottom: 0;
      }
    }
  }
</style>
