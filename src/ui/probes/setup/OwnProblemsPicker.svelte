<script lang="ts">
  import type { Form } from '../../../lab/probes/form.ts';
  import { PROTOCOL_IDS, type ProtocolId } from '../../../lab/probes/problem.ts';
  import { PUBLISHED_SETS } from '../../../lab/probes/published.ts';
  import type { DecimalMark } from '../../../lab/tasks/files/answers.ts';
  import BadRows from '../../components/BadRows.svelte';
  import DataSetPicker from '../../components/DataSetPicker.svelte';
  import DropZone from '../../components/DropZone.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import Select from '../../components/Select.svelte';
  import { withoutFlags } from '../../components/upload.svelte.ts';
  import type { OwnProblems } from './own-problems.svelte.ts';

  let { own, chosen }: { own: OwnProblems; chosen: Form['reading'] } = $props();

  const protocols: [ProtocolId | null, string][] = [
    [null, 'As the columns show'],
    ...PROTOCOL_IDS.map((id): [ProtocolId, string] => [id, id]),
  ];
  const decimals: [DecimalMark | null, string][] = [
    [null, 'As the answers show'],
    ['point', 'A point: 1.5'],
    ['comma', 'A comma: 1,5'],
  ];

  const fault = $derived(own.fault ?? own.missingChains);
  const notes = $derived(own.busy ? ['Reading…'] : (own.reading?.notes ?? []));
</script>

<DropZone
  {own}
  holding="with a question, its answer and a wrong chain in each row. A plain GSM8K or SVAMP file gets its wrong chains by rule"
/>
<Select
  label="Or one of the paper’s data sets"
  help="By Essential AI, under CC BY-SA 4.0. They are fetched from the Hugging Face hub, and are hard for small models."
  options={[['', 'Choose one'], ...PUBLISHED_SETS.map(({ id, label }) => [id, label] as const)]}
  value={PUBLISHED_SETS.find(({ id }) => id === own.dataSet)?.id ?? ''}
  onChange={(dataSet) => dataSet && own.open({ dataSet })}
/>
<DataSetPicker {own} />

{#if own.origin}
  <Fields least="18rem">
    <Select
      label="Protocol"
      help="How the problems are put to the model, and marked."
      options={protocols}
      value={chosen.protocol ?? null}
      onChange={(protocol) => own.reread({ protocol: protocol ?? undefined })}
    />
    <Select
      label="Decimal mark"
      options={decimals}
      value={chosen.decimal ?? null}
      onChange={(decimal) => own.reread({ decimal: decimal ?? undefined })}
    />
  </Fields>
{/if}
<div role="status">
  {#each notes as note, index (index)}
    <Note>{withoutFlags(note)}</Note>
  {/each}
</div>
{#if fault}<FaultCard message={withoutFlags(fault)} />{/if}
{#key own.reading}<BadRows {own} />{/key}
