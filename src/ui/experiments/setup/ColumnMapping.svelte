<!-- @component The guessed role of each column, which the user can change. -->
<script lang="ts">
  import { SCORERS } from '../../../lab/tasks/scorers/index.ts';
  import Fields from '../../components/Fields.svelte';
  import Labelled from '../../components/Labelled.svelte';
  import Select from '../../components/Select.svelte';
  import type { QuestionUpload } from './question-upload.svelte.ts';
  import type { Reading } from '../../../lab/experiments/planner.ts';

  let { upload, reading }: { upload: QuestionUpload; reading: Reading } = $props();

  // A choice shows at once, although a large file takes a moment to be read again.
  const mapping = $derived({ ...reading.mapping, ...upload.chosen });
  const columns = $derived(
    reading.columns.map(
      ({ name, example }) => [name, example ? `${name} (${example})` : name] as const,
    ),
  );

  function withColumn(list: string[], index: number, column: string | null): string[] {
    return list.toSpliced(index, 1, ...(column === null ? [] : [column]));
  }

  function namesIn(text: string): string[] {
    return text.split(',').flatMap((name) => name.trim() || []);
  }
</script>

<!-- Each column in the role gets a menu, and an empty menu adds another. -->
{#snippet columnMenus(role: 'input' | 'choices', first: string, further: string)}
  {#each [...mapping[role], null] as column, index (index)}
    <Select
      label={index === 0 ? first : `${further} ${index + 1}`}
      options={[[null, role === 'input' && index === 0 ? 'Choose a column' : 'None'], ...columns]}
      value={column}
      onChange={(next) => upload.remap({ [role]: withColumn(mapping[role], index, next) })}
    />
  {/each}
{/snippet}

{#snippet text(label: string, help: string, value: string, onChange: (text: string) => void)}
  <Labelled {label} {help}>
    {#snippet children(control)}
      <input {...control} {value} onchange={({ currentTarget }) => onChange(currentTarget.value)} />
    {/snippet}
  </Labelled>
{/snippet}

<Fields minWidth="16rem">
  {@render columnMenus('input', 'Question column', 'Question, part')}
  <Select
    label="Answer column"
    options={mapping.target ? columns : [[null, 'Choose a column'], ...columns]}
    value={mapping.target}
    onChange={(target) => upload.remap({ target })}
  />
  <Select
    label="Scored by"
    options={SCORERS.map(({ id, label }) => [id, label] as const)}
    value={mapping.scorer}
    onChange={(scorer) => upload.remap({ scorer })}
  />
  {#if mapping.scorer === 'label' || mapping.choices.length > 0}
    {@render columnMenus('choices', 'Options column', 'Options, column')}
    {@render text(
      'Names of labels',
      'For answers 0, 1 …, such as ham, spam.',
      mapping.labels.join(', '),
      (names) => upload.remap({ labels: namesIn(names) }),
    )}
  {/if}
  {#if mapping.scorer === 'number' || mapping.scorer === 'mixed'}
    <Select
      label="Decimal mark"
      options={[
        [null, 'As the answers show'],
        ['point', 'A point: 1.5'],
        ['comma', 'A comma: 1,5'],
      ] as const}
      value={mapping.decimal}
      onChange={(decimal) => upload.remap({ decimal })}
    />
  {:else if mapping.scorer === 'translation'}
    {@render text(
      'Translate into',
      'The language of the answers, in English.',
      mapping.language ?? '',
      (name) => upload.remap({ language: name.trim() || null }),
    )}
  {:else if mapping.scorer === 'sql'}
    <Select
      label="Database column"
      options={[[null, 'None: there is one database'], ...columns]}
      value={mapping.database}
      onChange={(database) => upload.remap({ database })}
    />
  {/if}
</Fields>
