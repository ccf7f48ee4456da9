<script lang="ts" module>
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import { parseHouseForm, toHouseForm, type HouseForm } from '../../reflection/house-rules.ts';
  import type { HouseRules } from '../../reflection/settings.ts';
  import IconButton from '../components/IconButton.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import Field from './Field.svelte';

  /**
   * The form as it was typed, including what cannot be saved yet. It survives closing the dialog,
   * and is dropped once the saved rules differ from its `base`.
   */
  let typed = $state.raw<{ form: HouseForm; base: HouseRules } | null>(null);
</script>

<script lang="ts">
  const { house } = $derived(preferences.current);
  const form = $derived(typed?.base === house ? typed.form : toHouseForm(house));
  const read = $derived(parseHouseForm(form));

  function edit(changes: Partial<HouseForm>): void {
    const next = { ...form, ...changes };
    const rules = parseHouseForm(next);
    if (!('problem' in rules)) preferences.change({ house: rules });
    typed = { form: next, base: preferences.current.house };
  }

  let addButton: HTMLElement;

  async function addTerm(): Promise<void> {
    edit({ glossary: [...form.glossary, { term: '', avoid: '' }] });
    await tick();
    addButton.previousElementSibling?.querySelector('input')?.focus();
  }

  function removeTerm(index: number): void {
    edit({ glossary: form.glossary.toSpliced(index, 1) });
    addButton.focus();
  }
</script>

{#snippet cell(index: number, key: 'term' | 'avoid', label: string, placeholder: string)}
  {const row = $derived(form.glossary[index])}
  <input
    class="input"
    dir="auto"
    aria-label={label}
    {placeholder}
    bind:value={
      () => row[key],
      (text) => edit({ glossary: form.glossary.with(index, { ...row, [key]: text }) })
    }
  />
{/snippet}

{#snippet textField(
  key: 'forbidden' | 'guideline',
  label: string,
  help: string,
  placeholder: string,
)}
  <Field {label} {help} stacked>
    <textarea
      class="input"
      rows="2"
      dir="auto"
      aria-label={label}
      {placeholder}
      bind:value={() => form[key], (text) => edit({ [key]: text })}></textarea>
  </Field>
{/snippet}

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
  {#if 'problem' in read}<p class="text-sm text-danger" role="alert">
      This change is not saved. {read.problem}.
    </p>{/if}
  <Field label="Glossary" help="The term to use, and the wordings that it replaces." stacked>
    {#each form.glossary.keys() as index (index)}
      <div class="entry" role="group" aria-label="Glossary entry {index + 1}">
        {@render cell(index, 'term', 'Term to use', 'e.g. sign in')}
        <span class="muted" aria-hidden="true">not</span>
        {@render cell(index, 'avoid', 'Wordings to avoid', 'e.g. log in, login')}
        <IconButton icon={X} label="Remove this entry" onclick={() => removeTerm(index)} />
      </div>
    {/each}
    <button bind:this={addButton} class="button small" onclick={addTerm}>
      <Plus size={14} /> Add a term
    </button>
  </Field>
  {@render textField(
    'forbidden',
    'Forbidden terms',
    'Words or phrases that no reply may use, with commas between them.',
    'e.g. cheap, guaranteed, world class',
  )}
  {@render textField(
    'guideline',
    'Guideline for the critic',
    'A rule of tone or safety. Unless reflection is off, the critic judges each answer by it. A small critic misses much.',
    'e.g. Stay polite, and give no medical advice.',
  )}
  <small class="caption">
    Code checks every draft for these terms and marks them. Auto, Thorough and Verify also mend what
    breaks a rule.
  </small>
</section>

<style>
  [role='alert'] {
    position: sticky;
    top: 0;
    margin: 0;
    padding-block: 0.3rem;
    background: var(--page);
  }

  .entry {
    display: grid;
    grid-template-columns: minmax(0, 2fr) auto minmax(0, 3fr) auto;
    align-items: center;
    gap: 0.4rem;
    font-weight: 400;
  }

  button {
    align-self: start;
  }
</style>
