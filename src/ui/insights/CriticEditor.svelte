<script lang="ts">
  import { criticPromptChecksum, isBuiltIn } from '../../reflection/critic-prompt.ts';
  import Section from '../components/Section.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import Fold from '../components/trace/Fold.svelte';
  import CriticFields from './CriticFields.svelte';

  const prompt = $derived(preferences.current.criticPrompt);
  let open = $state(false);
</script>

<Section
  title="The critic’s prompt"
  help="What the critic is asked when it reviews a reply in chat. To see what a change does, open a reply’s Steps and replay it from the critique."
>
  <div>
    <Fold label="Edit the prompt and criteria" {open} onToggle={() => (open = !open)} />
    <span>
      {isBuiltIn(prompt) ? 'Built-in' : 'Edited'} · checksum {criticPromptChecksum(prompt)}
    </span>
  </div>
  {#if open}<CriticFields />{/if}
</Section>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 0.5rem;
    margin-left: -0.3rem;
  }

  span {
    padding-left: 0.3rem;
    color: var(--ink-soft);
    font-size: 0.75rem;
  }
</style>
