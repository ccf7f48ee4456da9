<script lang="ts">
  import { displayName } from '../../models/catalogue.ts';
  import { DEFAULT_PREFERENCES } from '../../store/preferences.ts';
  import { critic } from '../models/slots.svelte.ts';
  import SlotStatus from '../models/SlotStatus.svelte';
  import Modal from '../parts/Modal.svelte';
  import Segmented from '../parts/Segmented.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { layout } from '../shell/layout.svelte.ts';
  import Field from './Field.svelte';
  import NumberField from './NumberField.svelte';
  import { ANSWER_SETTINGS, REFLECTION_SETTINGS, SAMPLING_SETTINGS } from './numbers.ts';
  import StrategyFields from './StrategyFields.svelte';

  const THEMES = [
    { id: 'system', label: 'System' },
    { id: 'light', label: 'Light' },
    { id: 'dark', label: 'Dark' },
  ] as const;

  function resetNumbers(): void {
    for (const { key } of [...ANSWER_SETTINGS, ...REFLECTION_SETTINGS, ...SAMPLING_SETTINGS]) {
      preferences.change({ [key]: DEFAULT_PREFERENCES[key] });
    }
  }
</script>

<Modal title="Settings" onClose={() => (layout.dialog = null)}>
  <Field label="Theme">
    <Segmented
      label="Theme"
      options={THEMES}
      value={preferences.current.theme}
      onChange={(theme) => preferences.change({ theme })}
    />
  </Field>

  <section>
    <h3 class="eyebrow">Answers</h3>
    <label>
      System prompt
      <textarea
        class="input"
        rows="2"
        dir="auto"
        placeholder="Instructions for every reply. Small models do best with few."
        value={preferences.current.systemPrompt}
        oninput={({ currentTarget }) => preferences.change({ systemPrompt: currentTarget.value })}
      ></textarea>
    </label>
    {#each ANSWER_SETTINGS as setting (setting.key)}<NumberField {setting} />{/each}
  </section>

  <section>
    <h3 class="eyebrow">Reflection</h3>
    <StrategyFields />
    {#each REFLECTION_SETTINGS as setting (setting.key)}<NumberField {setting} />{/each}
    <Field label="Critic" help="A stronger model finds more mistakes, and takes more memory.">
      <button class="button" aria-haspopup="dialog" onclick={() => (layout.dialog = 'critic')}>
        <span class="visually-hidden">Critic:</span>
        <span class="truncated">
          {critic.state.spec ? displayName(critic.state.spec.id) : 'The same model'}
        </span>
      </button>
    </Field>
    <SlotStatus target={critic} />
  </section>

  <section>
    <h3 class="eyebrow">Sampling for Regenerate (a first reply takes the likeliest token)</h3>
    {#each SAMPLING_SETTINGS as setting (setting.key)}<NumberField {setting} />{/each}
  </section>

  <div class="button-row">
    <button class="button small" onclick={resetNumbers}>Reset the numbers</button>
  </div>
</Modal>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.65rem;
    padding-top: 0.85rem;
    border-top: 1px solid var(--line);
  }

  label {
    display: grid;
    gap: 0.3rem;
    font-size: 0.875rem;
    font-weight: 500;
  }

  textarea {
    font-weight: 400;
    resize: vertical;
  }

  [aria-haspopup] {
    position: relative;
    flex: none;
    max-width: 50%;
  }
</style>
