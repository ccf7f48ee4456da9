<!-- @component A term that opens its meaning. -->
<script lang="ts">
  import { Popover } from 'bits-ui';

  let { term, meaning }: { term: string; meaning: string } = $props();
</script>

<Popover.Root>
  <Popover.Trigger openOnHover openDelay={250}>
    {#snippet child({ props })}<button {...props}>{term}</button>{/snippet}
  </Popover.Trigger>
  <Popover.Portal>
    <Popover.Content side="top" sideOffset={6} collisionPadding={8}>
      {#snippet child({ wrapperProps, props })}
        <div {...wrapperProps}><p {...props} role="dialog" aria-label={term}>{meaning}</p></div>
      {/snippet}
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>

<style>
  button {
    padding: 0;
    border: 0;
    background: none;
    text-decoration: underline dotted var(--line-strong);
    text-underline-offset: 3px;
    cursor: help;
  }

  p {
    z-index: 30;
    max-width: min(20rem, 100vw - 1rem);
    margin: 0;
    padding: 0.6rem 0.8rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    box-shadow: var(--shadow);
    font-size: 0.8125rem;
    outline: none;
  }
</style>
