<!-- @component All that is needed to repeat a run, or to describe it in a paper. -->
<script lang="ts">
  import { repeatCommand } from '../../../formats/results/repeat.ts';
  import { methodOf } from '../../../formats/results/report/method.ts';
  import { calibrationsUsed } from '../../../lab/experiment/experiment.ts';
  import type { FileOptions } from '../../../store/experiments.ts';
  import CopyButton from '../../markdown/CopyButton.svelte';
  import Fold from '../../trace/Fold.svelte';
  import Note from '../parts/Note.svelte';
  import Section from '../parts/Section.svelte';
  import type { Findings } from './findings.ts';

  let { findings, fileOptions }: { findings: Findings; fileOptions: FileOptions | null } = $props();

  const { experiment, results } = $derived(findings);
  const command = $derived.by(() => {
    if (!fileOptions) return repeatCommand(experiment, results);
    const source = { kind: 'file', name: fileOptions.file } as const;
    return [repeatCommand({ ...experiment, source }, results), ...fileOptions.words].join(' ');
  });
  const method = $derived([
    ...methodOf(experiment, results),
    ['Version', `Second Thought ${experiment.appVersion}`],
  ]);
  let open = $state(false);
</script>

<Section
  title="Repeat this run"
  help="The same items and arms on the command line. Another engine may round differently, and so change an answer."
>
  <div class="command">
    <code>
      {#each command.split(/(?<= )(?=--)/) as option, index (index)}<span>{option}</span>{/each}
    </code>
    <CopyButton text={command} label="Copy the command" />
  </div>
  {#if experiment.source.kind === 'file' && !fileOptions}
    <Note>Add any options with which the file was first read, such as --input and --target.</Note>
  {/if}
  {#if calibrationsUsed(experiment, results).length > 0}
    <Note>This run used your own calibration. Export it, and save it as calibration.json.</Note>
  {/if}
  <div class="fold">
    <Fold label="Method and exact weights" {open} onToggle={() => (open = !open)} />
  </div>
  {#if open}
    <dl>
      {#each method as [term, text] (term)}
        {#if text}<dt>{term}</dt>
          <dd>{text}</dd>{/if}
      {/each}
    </dl>
  {/if}
</Section>

<style>
  .command {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: 0.5rem;
    padding: 0.45rem 0.45rem 0.45rem 0.9rem;
    border-radius: var(--radius);
    background: var(--panel);
  }

  code {
    padding-block: 0.3rem;
    font: 0.8125rem/1.6 var(--mono);
    overflow-wrap: anywhere;
  }

  /* A line breaks between options, and not after their dashes. */
  span {
    display: inline-block;
    white-space: pre-wrap;
  }

  .fold {
    margin: -0.35rem -0.3rem;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.4rem 1rem;
    margin: 0;
    font-size: 0.8125rem;
  }

  dt {
    color: var(--ink-soft);
  }

  dd {
    margin: 0;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
