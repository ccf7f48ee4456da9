<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import IconButton from '../components/IconButton.svelte';
  import Field from './Field.svelte';
  import type { HouseForm } from '../../store/settings/house-rules-form.ts';

  type Rows = HouseForm['glossary'];

  let { rows, onChange }: { rows: Rows; onChange: (rows: Rows) => void } = $props();

  let adder: HTMLElement;

  async function add(): Promise<void> {
    onChange([...rows, { term: '', avoid: '' }]);
    await tick();
    adder.previousElementSibling?.querySelector('input')?.focus();
  }

  function remove(index: number): void {
    onChange(rows.toSpliced(index, 1));
    adder.focus();
  }
</script>

{#snippet cell(index: number, key: keyof Rows[number], label: string, placeholder: string)}
  <input
    class="input"
    dir="auto"
    aria-label={label}
    {placeholder}
    bind:value={
      () => rows[index][key], (text) => onChange(rows.with(index, { ...rows[index], [key]: text }))
    }
  />
{/snippet}

<Field label="Glossary" help="The term to use, and the wordings that it replaces." stacked>
  {#each rows.keys() as index (index)}
    <div role="group" aria-label="Glossary entry {index + 1}">
      {@render cell(index, 'term', 'Term to use', 'e.g. sign in')}
      <span aria-hidden="true">not</span>
      {@render cell(index, 'avoid', 'Wordings to avoid', 'e.g. log in, login')}
      <IconButton icon={X} label="Remove this entry" onclick={() => remove(index)} />
    </div>
  {/each}
  <button bind:this={adder} class="button small" onclick={add}>
    <Plus size={14} /> Add a term
  </button>
</Field>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 2fr) auto minmax(0, 3fr) auto;
    align-items: center;
    gap: 0.4rem;
    font-weight: 400;
  }

  span {
    color: var(--ink-soft);
  }

  button {
    align-self: start;
  }
</style>
