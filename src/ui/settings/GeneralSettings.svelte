<script lang="ts">
  import Segmented from '../components/Segmented.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import Field from './Field.svelte';
  import NumberField from './NumberField.svelte';
  import { ANSWER_SETTINGS, SAMPLING_SETTINGS } from './numbers.ts';
  import ResetButton from './ResetButton.svelte';
  import TextField from './TextField.svelte';

  const THEMES = [
    { id: 'system', label: 'System' },
    { id: 'light', label: 'Light' },
    { id: 'dark', label: 'Dark' },
  ] as const;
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
  <TextField
    label="System prompt"
    placeholder="Instructions for every reply. Small models do best with few."
    bind:value={
      () => preferences.current.systemPrompt, (systemPrompt) => preferences.change({ systemPrompt })
    }
  />
  {#each ANSWER_SETTINGS as setting (setting.key)}<NumberField {setting} />{/each}
</section>

<section>
  <h3 class="eyebrow">Sampling for Regenerate and Think</h3>
  <p>
    Other replies take the likeliest token. Think samples as the model’s makers advise, except for
    the numbers that you change here.
  </p>
  {#each SAMPLING_SETTINGS as setting (setting.key)}<NumberField {setting} />{/each}
  <ResetButton keys={[...ANSWER_SETTINGS, ...SAMPLING_SETTINGS].map(({ key }) => key)} />
</section>

<style>
  p {
    margin: 0;
    color: var(--ink-soft);
    font-size: 0.8125rem;
  }
</style>
