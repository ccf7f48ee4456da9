<script lang="ts">
  import type { Setup } from '../../../lab/probes/playground/setup.ts';
  import type { ProtocolId } from '../../../lab/probes/problem.ts';
  import { scorerOf } from '../../../lab/probes/scoring.ts';
  import Note from '../../components/Note.svelte';
  import MarkedField from './MarkedField.svelte';
  import { playground } from './playground.svelte.ts';

  let { setup }: { setup: Setup } = $props();

  const GIVEN: Partial<Record<ProtocolId, string>> = {
    'code-output': 'Arguments',
    'code-input': 'Output',
    logic: 'What the task is',
  };

  const { question, protocol, marking = 'value' } = $derived(setup);
  const isCode = $derived(protocol.startsWith('code'));
  const scoring = $derived(`Scored by ${scorerOf({ protocol, marking }).scoring}.`);

  function edit(changes: Partial<Setup['question']>): void {
    playground.edit({ ...setup, question: { ...question, ...changes } });
  }
</script>

<MarkedField
  label={isCode ? 'Function' : 'Question'}
  value={question.input}
  {isCode}
  onEdit={(input) => edit({ input })}
/>
{#if GIVEN[protocol]}
  <MarkedField
    label={GIVEN[protocol]}
    value={question.given ?? ''}
    {isCode}
    onEdit={(given) => edit({ given })}
  />
{/if}
{#if isCode}
  <Note>Python works out what is right. {scoring}</Note>
{:else}
  <MarkedField
    label="Right answer"
    help="One line for each form that counts. {scoring}"
    value={question.target.join('\n')}
    onEdit={(lines) => edit({ target: lines.split('\n') })}
  />
{/if}
