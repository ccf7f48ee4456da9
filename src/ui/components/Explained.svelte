<!-- @component A term that shows its definition in a popover. -->
<script lang="ts">
  import { Popover } from 'bits-ui';

  let { term, meaning }: { term: string; meaning: string } = $props();
</script>

<Popover.Root>
  <Popover.Trigger openOnHover openDelay={250}>
    {#snippet child({ props })}<button {...props} class="bare-button">{term}</button>{/snippet}
  </Popover.Trigger>
  <Popover.Portal>
    <Popover.Content side="top" sideOffset={6} collisionPadding={8}>
      {#snippet child({ wrapperProps, props })}
        <div {...wrapperProps}>
          <p {...props} class="surface text-sm" role="dialog" aria-label={term}>{meaning}</p>
        </div>
      {/snippet}
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>

<style>
  button {
    text-decoration: underline dotted var(--line-strong);
    text-underline-offset: 3px;
    text-align: inherit;
    cursor: help;
  }

  p {
    z-index: 30;
    max-width: min(20rem, 100vw - 1rem);
    margin: 0;
    padding: 0.6rem 0.8rem;
    box-shadow: var(--shadow);
    outline: none;
  }
</style>
