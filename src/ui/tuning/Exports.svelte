<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import recipe from '../../../docs/train_lora.py?raw';
  import { displayName } from '../../engine/catalogue.ts';
  import { isHubId, type ModelSpec } from '../../engine/spec.ts';
  import { slug } from '../../lab/runs/export.ts';
  import type { Row } from '../../lab/tuning/row.ts';
  import { writeRows } from '../../lab/tuning/rows-file.ts';
  import { rowsToExport, TRL_FORMATS, trlLines, type RowFilter } from '../../lab/tuning/trl.ts';
  import { plural } from '../../reflection/text/words.ts';
  import type { TuningSet } from '../../store/database.ts';
  import Choice from '../components/Choice.svelte';
  import { saveFile } from '../components/downloads.ts';
  import Fields from '../components/Fields.svelte';
  import Note from '../components/Note.svelte';
  import Section from '../components/Section.svelte';

  interface Props {
    set: TuningSet;
    rows: Row[];
    student: ModelSpec;
    onChange: (changes: Partial<TuningSet>) => void;
  }

  let { set, rows, student, onChange }: Props = $props();

  const FILTERS: [keyof RowFilter, string, string][] = [
    ['selectedOnly', 'Only selected rows', 'Those that have been scored, and that the rule keeps.'],
    [
      'holdOut',
      'Hold out a tenth',
      'Tick it before you save, and the loss below is measured on rows that were not trained on.',
    ],
  ];

  const stem = $derived(slug(set.name));
  const isCheckpoint = $derived(isHubId(student.id) && !/onnx|gguf|-MLC$/i.test(student.id));
  const kept = $derived(rowsToExport(rows, set));
  const save = (name: string, parts: string[]): void => saveFile(name, new Blob(parts));
</script>

<Section
  title="Export and train"
  help="TRL, Hugging Face's training library, reads each file as it is."
>
  <Fields minWidth="16rem">
    {#each FILTERS as [field, label, help] (field)}
      <Choice
        {label}
        checked={set[field]}
        onchange={({ currentTarget }) => onChange({ [field]: currentTarget.checked })}
      >
        {help}
      </Choice>
    {/each}
  </Fields>
  <ul class="plain-list surface divided" aria-label="Exports">
    {#each TRL_FORMATS as format (format.id)}
      {const lines = $derived(trlLines(format, kept))}
      <li class="hstack spread gap-lg">
        <div><strong>{format.label}</strong><Note>{format.description}</Note></div>
        <button
          class="button small numeric"
          aria-label="Save {format.label}: {plural(lines.length, 'example')}"
          disabled={lines.length === 0}
          onclick={() => save(`${stem}-${format.id}.jsonl`, lines)}
        >
          <Download size={14} />
          {plural(lines.length, 'example')}
        </button>
      </li>
    {/each}
  </ul>
  <Note>
    Save an export and the script, then train on any computer with Python.
    {#if !isCheckpoint}
      BASE is the original checkpoint of {displayName(student.id)}, not a GGUF, ONNX or WebLLM
      build.
    {/if}
  </Note>
  <pre class="inset verbatim">pip install trl peft
python train_lora.py {stem}-sft.jsonl {isCheckpoint ? student.id : 'BASE'} adapter</pre>
  <div class="button-row">
    <button class="button" onclick={() => save('train_lora.py', [recipe])}>Save the script</button>
    <button class="button" onclick={() => save(`${stem}.jsonl`, [writeRows(rows)])}>
      Save the whole data set
    </button>
  </div>
</Section>

<style>
  li {
    padding: 0.5rem 1rem;

    button {
      flex: none;
    }
  }

  pre {
    font: 0.8125rem/1.6 var(--mono);
  }
</style>
