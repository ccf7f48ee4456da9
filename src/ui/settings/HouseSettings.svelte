<script lang="ts" module>
  import type { HouseRules } from '../../reflection/settings.ts';

  /**
   * The form as it was typed, with what cannot be saved yet. It outlasts the dialog, and gives way
   * once the saved rules are no longer those that it was typed `over`.
   */
  let typed = $state.raw<{ form: HouseForm; over: HouseRules } | null>(null);
</script>

<script lang="ts">
  import { preferences } from '../preferences.svelte.ts';
  import Field from './Field.svelte';
  import Glossary from './Glossary.svelte';
  import { formOf, readForm, type HouseForm } from '../../store/settings/house-rules-form.ts';
  import TextField from './TextField.svelte';

  const { house } = $derived(preferences.current);
  const form = $derived(typed?.over === house ? typed.form : formOf(house));
  const read = $derived(readForm(form));

  function edit(changes: Partial<HouseForm>): void {
    const next = { ...form, ...changes };
    const rules = readForm(next);
    if (!('problem' in rules)) preferences.change({ house: rules });
    typed = { form: next, over: preferences.current.house };
  }
</script>

<section>
  <Field
    label="Show a reply only after it has been checked"
    help="Until then you see only progress. If a fault remains, you are told before you see it."
  >
    <input
      type="checkbox"
      aria-label="Show a reply only after it has been checked"
      checked={preferences.current.holdReplies}
      onchange={({ currentTarget }) => preferences.change({ holdReplies: currentTarget.checked })}
    />
  </Field>
</section>

<section>
  {#if 'problem' in read}<p role="alert">This change is not saved. {read.problem}.</p>{/if}
  <Glossary rows={form.glossary} onChange={(glossary) => edit({ glossary })} />
  <TextField
    label="Forbidden terms"
    help="Words or phrases that no reply may use, with commas between them."
    placeholder="e.g. cheap, guaranteed, world class"
    bind:value={() => form.forbidden, (forbidden) => edit({ forbidden })}
  />
  <TextField
    label="Guideline for the critic"
    help="A rule of tone or safety. Unless reflection is off, the critic judges each answer by it. A small critic misses much."
    placeholder="e.g. Stay polite, and give no medical advice."
    bind:value={() => form.guideline, (guideline) => edit({ guideline })}
  />
  <small>
    Code checks every draft for these terms and marks them. Auto, Thorough and Verify also mend what
    breaks a rule.
  </small>
</section>

<style>
  input {
    flex: none;
    width: 1.25rem;
    height: 1.25rem;
  }

  [role='alert'] {
    position: sticky;
    top: 0;
    margin: 0;
    padding-block: 0.3rem;
    background: var(--page);
    color: var(--danger);
    font-size: 0.8125rem;
  }

  small {
    color: var(--ink-soft);
    font-size: 0.75rem;
  }
</style>
