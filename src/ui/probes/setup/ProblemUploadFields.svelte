<script lang="ts">
  import type { Form } from '../../../lab/probes/form.ts';
  import { PROTOCOL_IDS, type ProtocolId } from '../../../lab/probes/problem.ts';
  import { PUBLISHED_SETS } from '../../../lab/probes/published.ts';
  import type { DecimalMark } from '../../../lab/tasks/files/columns.ts';
  import BadRows from '../../components/BadRows.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import Select from '../../components/Select.svelte';
  import { withoutFlags } from '../../components/upload.svelte.ts';
  import UploadPicker from '../../runs/UploadPicker.svelte';
  import type { ProblemUpload } from './problem-upload.svelte.ts';

  let { upload, chosen }: { upload: ProblemUpload; chosen: Form['reading'] } = $props();

  const protocols: [ProtocolId | null, string][] = [
    [null, 'As the columns show'],
    ...PROTOCOL_IDS.map((id): [ProtocolId, string] => [id, id]),
  ];
  const decimals: [DecimalMark | null, string][] = [
    [null, 'As the answers show'],
    ['point', 'A point: 1.5'],
    ['comma', 'A comma: 1,5'],
  ];

  const fault = $derived(upload.fault ?? upload.missingChains);
  const notes = $derived(upload.busy ? ['Reading…'] : (upload.reading?.notes ?? []));
</script>

<UploadPicker
  {upload}
  holding="with a question, its answer and a wrong chain in each row. A plain GSM8K or SVAMP file gets its wrong chains by rule"
>
  <Select
    label="Or one of the paper’s data sets"
    help="By Essential AI, under CC BY-SA 4.0. They are fetched from the Hugging Face hub, and are hard for small models."
    options={[['', 'Choose one'], ...PUBLISHED_SETS.map(({ id, label }) => [id, label] as const)]}
    value={PUBLISHED_SETS.find(({ id }) => id === upload.dataSet)?.id ?? ''}
    onChange={(dataSet) => dataSet && upload.open({ dataSet })}
  />
</UploadPicker>

{#if upload.origin}
  <Fields minWidth="18rem">
    <Select
      label="Protocol"
      help="How the problems are put to the model, and marked."
      options={protocols}
      value={chosen.protocol ?? null}
      onChange={(protocol) => upload.reread({ protocol: protocol ?? undefined })}
    />
    <Select
      label="Decimal mark"
      options={decimals}
      value={chosen.decimal ?? null}
      onChange={(decimal) => upload.reread({ decimal: decimal ?? undefined })}
    />
  </Fields>
{/if}
<div role="status">
  {#each notes as note, index (index)}
    <Note>{withoutFlags(note)}</Note>
  {/each}
</div>
{#if fault}<FaultCard message={withoutFlags(fault)} />{/if}
{#key upload.reading}<BadRows {upload} />{/key}
