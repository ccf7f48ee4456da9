<!-- @component One model in a list: its name, what is known of it, and what can be done with it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Badge from '../Badge.svelte';

  interface Props {
    name: string;
    badges?: (string | false | null | undefined)[];
    actions?: Snippet;
    children: Snippet;
  }

  let { name, badges = [], actions, children }: Props = $props();
  const id = $props.id();
</script>

<li aria-labelledby={id}>
  <div class="name">
    <h3 {id}>{name}</h3>
    {#each badges as text, at (at)}{#if text}<Badge {text} />{/if}{/each}
  </div>
  {#if actions}<div class="button-row">{@render actions()}</div>{/if}
  <div class="about">{@render children()}</div>
</li>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.3rem 1rem;
    padding: 0.7rem 0.9rem 0.8rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    overflow-wrap: anywhere;
  }

  .name {
    display: flex;
    flex: 1 1 auto;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.15rem 0.5rem;
  }

  h3 {
    margin: 0;
    font-size: 0.9375rem;
    font-weight: 600;
  }

  .about {
    flex: 1 0 100%;
    min-width: 0;
  }
</style>
