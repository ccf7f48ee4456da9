<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';

  interface Props extends HTMLButtonAttributes {
    icon: LucideIcon;
    label: string;
    large?: boolean;
  }

  let { icon: Glyph, label, large = false, ...rest }: Props = $props();
</script>

<button
  type="button"
  class={['button quiet icon', { small: !large }]}
  aria-label={label}
  title={label}
  {...rest}
>
  <Glyph size={large ? 18 : 15} />
</button>

<style>
  button {
    flex: none;
  }

  button[aria-pressed='true'] {
    background: var(--hover);
    color: var(--ink);

    :global(svg) {
      fill: color-mix(in srgb, currentColor 30%, transparent);
    }
  }
</style>
