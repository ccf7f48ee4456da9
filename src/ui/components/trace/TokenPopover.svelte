<script lang="ts">
  import { Popover } from 'bits-ui';
  import { flushSync, type ComponentProps } from 'svelte';
  import Alternatives from './Alternatives.svelte';

  interface Props extends ComponentProps<typeof Alternatives> {
    anchor: HTMLElement;
    onClose: () => void;
    /** Called when focus should go back to the text. */
    onLeave: () => void;
  }

  let { anchor, onClose, onLeave, ...alternatives }: Props = $props();

  let panel = $state<HTMLElement | null>(null);

  function focusChosen(event?: Event): void {
    event?.preventDefault();
    panel?.querySelector<HTMLElement>('[aria-current="true"]')?.focus({ preventScroll: true });
  }

  function onkeydown(event: KeyboardEvent): void {
    const along = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (along) {
      alternatives.onStep(along);
      // The row that has the focus may not be there for the next token.
      flushSync();
      focusChosen();
    } else if (down) {
      const rows = [...panel!.querySelectorAll<HTMLElement>('[data-option]')];
      const at = rows.indexOf(event.target as HTMLElement);
      rows.at((at + down) % rows.length)?.focus();
    } else return;
    event.preventDefault();
  }

  /** A press on another token moves the popover there. */
  function keepOnToken(event: Event): void {
    const token = (event.target as Element).closest('[data-mark]');
    if (token && anchor.closest('[role=group]')?.contains(token)) event.preventDefault();
  }
</script>

<Popover.Root open onOpenChange={onClose}>
  <Popover.Content
    bind:ref={panel}
    class="token-popover"
    aria-label="Alternatives for this token"
    customAnchor={anchor}
    strategy="fixed"
    sideOffset={6}
    collisionPadding={8}
    {onkeydown}
    onInteractOutside={keepOnToken}
    onOpenAutoFocus={focusChosen}
    onCloseAutoFocus={(event) => {
      event.preventDefault();
      onLeave();
    }}
  >
    <Alternatives {...alternatives} />
  </Popover.Content>
</Popover.Root>

<style>
  :global(.token-popover) {
    z-index: 30;
    width: min(18rem, 100vw - 1rem);
    max-height: var(--bits-popover-content-available-height);
    padding: 0.4rem;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    outline: none;
    background: var(--card);
    box-shadow: var(--shadow);
    font: 0.8125rem/1.4 var(--sans);
  }
</style>
