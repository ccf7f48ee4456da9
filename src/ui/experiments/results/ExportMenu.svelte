<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { DropdownMenu } from 'bits-ui';
  import { attempt } from '../../notices.svelte.ts';
  import { download, DOWNLOADS } from './downloads.ts';
  import type { Findings } from './findings.ts';

  let { findings }: { findings: Findings } = $props();
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger class="button small"><Download size={14} /> Export</DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content align="end" sideOffset={6} collisionPadding={8} preventScroll={false}>
      {#snippet child({ wrapperProps, props })}
        <div {...wrapperProps}>
          <div {...props} class="menu" aria-label="Export">
            {#each DOWNLOADS as format (format.id)}
              <DropdownMenu.Item
                onSelect={() => attempt('export the results', download(format, findings))}
              >
                {format.label}
              </DropdownMenu.Item>
            {/each}
          </div>
        </div>
      {/snippet}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  .menu {
    z-index: 30;
    padding: 0.3rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    box-shadow: var(--shadow);
    font-size: 0.875rem;
    outline: none;

    :global([role='menuitem']) {
      padding: 0.4rem 0.7rem;
      border-radius: var(--radius-small);
      outline-offset: -2px;
      cursor: pointer;
    }

    :global([data-highlighted]) {
      background: var(--hover);
    }
  }
</style>
