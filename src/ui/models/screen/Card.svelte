<!-- @component One model in a list, with its badges, buttons and description. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    name: string;
    badges?: (string | false | null | undefined)[];
    actions?: Snippet;
    children: Snippet;
  }

  let { name, badges = [], actions, children }: Props = $props();
  const id = $props.id();
</script>

<li class="surface hstack wrap break-words" aria-labelledby={id}>
  <div class="name hstack wrap">
    <h3 {id}>{name}</h3>
    {#each badges as text, at (at)}{#if text}<span class="badge">{text}</span>{/if}{/each}
  </div>
  {#if actions}<div class="button-row">{@render actions()}</div>{/if}
  <div class="about">{@render children()}</div>
</li>

<style>
  li {
    gap: 0.3rem 1rem;
    padding: 0.7rem 0.9rem 0.8rem;
  }

  .name {
    flex: 1 1 auto;
    gap: 0.15rem 0.5rem;
  }

  h3 {
    font-size: 0.9375rem;
    font-weight: 600;
  }

  .about {
    flex: 1 0 100%;
    min-width: 0;
  }
</style>
