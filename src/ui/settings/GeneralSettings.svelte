<script lang="ts">
  import Note from '../components/Note.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import Field from './Field.svelte';
  import NumberField from './NumberField.svelte';

  const THEMES = [
    { id: 'system', label: 'System' },
    { id: 'light', label: 'Light' },
    { id: 'dark', label: 'Dark' },
  ] as const;
  const ANSWER_KEYS = ['maxTokens', 'thinkTokens'] as const;
  const SAMPLING_KEYS = ['temperature', 'topK', 'topP', 'minP', 'repetitionPenalty'] as const;
</script>

<section>
  <Field label="Theme">
    <Segmented
      label="Theme"
      options={THEMES}
      value={preferences.current.theme}
      onChange={(theme) => preferences.change({ theme })}
    />
  </Field>
</section>

<section>
  <h3 class="eyebrow">Answers</h3>
  <Field label="System prompt" stacked>
    <textarea
      class="input"
      rows="2"
      dir="auto"
      aria-label="System prompt"
      placeholder="Instructions for every reply. Small models do best with few."
      bind:value={
        () => preferences.current.systemPrompt,
        (systemPrompt) => preferences.change({ systemPrompt })
      }></textarea>
  </Field>
  {#each ANSWER_KEYS as key (key)}<NumberField {key} />{/each}
</section>

<section>
  <h3 class="eyebrow">Sampling for Regenerate and Think</h3>
  <Note>
    Other replies take the likeliest token. Think samples as the model’s makers advise, except for
    the numbers that you change here.
  </Note>
  {#each SAMPLING_KEYS as key (key)}<NumberField {key} />{/each}
  <div class="button-row">
    <button
      class="button small"
      onclick={() => preferences.reset([...ANSWER_KEYS, ...SAMPLING_KEYS])}
    >
      Reset the numbers
    </button>
  </div>
</section>
