<!-- @component All that is needed to repeat a run, or to describe it in a paper. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import CopyButton from '../components/CopyButton.svelte';
  import Disclosure from '../components/Disclosure.svelte';
  import Section from '../components/Section.svelte';

  interface Props {
    command: string;
    /** Terms and their explanations. */
    method: string[][];
    /** What else the command needs. */
    children: Snippet;
  }

  let { command, method, children }: Props = $props();
  let open = $state(false);
</script>

<Section
  title="Repeat this run"
  help="The same items and settings on the command line. Another engine may round differently, and so change an answer."
>
  <div class="command inset">
    <code>
      {#each command.split(/(?<= )(?=--)/) as option, index (index)}<span>{option}</span>{/each}
    </code>
    <CopyButton text={command} label="Copy the command" />
  </div>
  {@render children()}
  <div class="fold">
    <Disclosure label="Method and exact weights" {open} onToggle={() => (open = !open)} />
  </div>
  {#if open}
    <dl class="text-sm">
      {#each method as [term, text] (term)}
        {#if text}<dt class="muted">{term}</dt>
          <dd class="verbatim">{text}</dd>{/if}
      {/each}
    </dl>
  {/if}
</Section>

<style>
  .command {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: 0.5rem;
    padding: 0.45rem 0.45rem 0.45rem 0.9rem;
  }

  code {
    padding-block: 0.3rem;
    font: 0.8125rem/1.6 var(--mono);
    overflow-wrap: anywhere;
  }

  /* A line breaks between options, and not after their dashes. */
  span {
    display: inline-block;
    white-space: pre-wrap;
  }

  .fold {
    margin: -0.35rem -0.3rem;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.4rem 1rem;
    margin: 0;
  }
</style>
