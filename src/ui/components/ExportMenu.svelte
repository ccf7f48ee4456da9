<script lang="ts" generics="Format extends { id: string; label: string }">
  import Download from '@lucide/svelte/icons/download';
  import { DropdownMenu } from 'bits-ui';
  import { slug, type ExportFile } from '../../lab/runs/export.ts';
  import { attempt } from '../notices.svelte.ts';
  import { download } from './downloads.ts';

  interface Props {
    /** The files are named after it. */
    title: string;
    /** The one with the id `svg` is offered as PNG too. */
    formats: readonly Format[];
    filesOf: (format: Format) => ExportFile[] | Promise<ExportFile[]>;
  }

  let { title, formats, filesOf }: Props = $props();

  const entries = $derived([
    ...formats,
    ...formats
      .filter(({ id }) => id === 'svg')
      .map((svg) => ({ ...svg, id: 'png', label: 'Charts as PNG' })),
  ]);

  async function save(format: Format): Promise<void> {
    await download(slug(title), format.id, await filesOf(format));
  }
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger class="button small"><Download size={14} /> Export</DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content align="end" sideOffset={6} collisionPadding={8} preventScroll={false}>
      {#snippet child({ wrapperProps, props })}
        <div {...wrapperProps}>
          <div {...props} class="menu surface text-md" aria-label="Export">
            {#each entries as format (format.id)}
              <DropdownMenu.Item onSelect={() => attempt('export the results', save(format))}>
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
    box-shadow: var(--shadow);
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
