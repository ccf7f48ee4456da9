<!-- @component One row of choices under the message field, with a hint about the chosen one. -->
<script lang="ts" generics="Value extends string">
  import type { ComponentProps } from 'svelte';
  import Segmented from '../components/Segmented.svelte';

  interface Props extends ComponentProps<typeof Segmented<Value>> {
    name: string;
    hint?: string;
    /** Keeps the name on a narrow screen too. */
    isNameNeeded?: boolean;
    link?: { text: string; href: string };
  }

  let { name, hint, isNameNeeded, link, ...choices }: Props = $props();
</script>

<div class={['hstack', { named: isNameNeeded, crowded: choices.options.length > 3 }]}>
  <span class="eyebrow" aria-hidden="true">{name}</span>
  <Segmented {...choices} />
  {#if link}<a class="truncated text-xs" href={link.href}>{link.text}</a>{/if}
  <span class="hint caption truncated">{hint}</span>
</div>

<style>
  div {
    gap: 0.6rem;
    min-width: 0;
  }

  .eyebrow {
    flex: none;
    min-width: 2.6rem;
  }

  .hint {
    line-height: 1.2;
  }

  @container (width < 30rem) {
    .hint,
    div:has(a) .eyebrow,
    .crowded .eyebrow {
      display: none;
    }
  }

  @container (width < 19rem) {
    div:not(.named) .eyebrow {
      display: none;
    }
  }

  @container (width < 21rem) {
    .crowded :global(label) {
      padding-inline: 0.3rem;
      font-size: 0.75rem;
    }
  }
</style>
