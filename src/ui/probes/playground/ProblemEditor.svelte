<!-- @component The playground's fields: the problem, its chain, the triggers and the prompt. -->
<script lang="ts">
  import { GENERATORS } from '../../../lab/probes/generators/index.ts';
  import { problemsAt, withProblem } from '../../../lab/probes/playground/problems.ts';
  import { MAX_NEW_TOKENS } from '../../../lab/probes/playground/run.ts';
  import type { Setup } from '../../../lab/probes/playground/setup.ts';
  import type { Marking, Mode } from '../../../lab/probes/probe.ts';
  import type { ProtocolId } from '../../../lab/probes/problem.ts';
  import { PROTOCOLS } from '../../../lab/probes/protocols.ts';
  import { scorerOf } from '../../../lab/probes/scoring.ts';
  import { AS_RELEASED, DEFAULT_TRIGGERS, triggerLabel } from '../../../lab/probes/triggers.ts';
  import { truncate } from '../../../reflection/text/words.ts';
  import Chips from '../../components/Chips.svelte';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import NumberInput from '../../components/NumberInput.svelte';
  import Select from '../../components/Select.svelte';
  import TextAction from '../../components/TextAction.svelte';
  import ChainEditor from './ChainEditor.svelte';
  import MarkedField from './MarkedField.svelte';
  import { playground } from './playground.svelte.ts';

  let { setup }: { setup: Setup } = $props();

  const GIVEN: Partial<Record<ProtocolId, string>> = {
    'code-output': 'Arguments',
    'code-input': 'Output',
    logic: 'What the task is',
  };
  const MODES: [Mode, string][] = [
    ['raw', 'Raw text, as published'],
    ['trimmed', 'Raw text, trimmed'],
    ['chat', 'Chat, for an instruct model'],
  ];

  const MARKINGS: [Marking, string][] = [
    ['value', 'By value'],
    ['paper', 'The paper’s rule'],
  ];

  /** The user's own triggers stay on offer after they are switched off. */
  let seen = $state([...DEFAULT_TRIGGERS, AS_RELEASED]);
  let typed = $state('');

  const { source, question, protocol, marking = 'value' } = $derived(setup);
  const levels = $derived(GENERATORS.find(({ id }) => id === source.task)?.levels ?? []);
  const isCode = $derived(protocol.startsWith('code'));
  const scoring = $derived(`Scored by ${scorerOf({ protocol, marking }).scoring}.`);
  const offered = $derived([...new Set([...seen, ...setup.triggers])]);

  function moveTo(changes: Partial<Setup['source']>): void {
    playground.replace(withProblem(setup, { ...source, problem: 1, ...changes }));
  }

  function edit(changes: Partial<Setup>): void {
    playground.edit({ ...setup, ...changes });
  }

  function editQuestion(changes: Partial<Setup['question']>): void {
    edit({ question: { ...question, ...changes } });
  }

  function choose(wanted: string[]): void {
    seen = [...new Set([...offered, ...wanted])];
    edit({ triggers: seen.filter((trigger) => wanted.includes(trigger)) });
  }

  function add(): void {
    choose([...setup.triggers, typed]);
    typed = '';
  }
</script>

<Fields>
  <Select
    label="Task"
    options={GENERATORS.map(({ id, label }) => [id, label] as const)}
    value={source.task}
    onChange={(task) => moveTo({ task, level: 1 })}
  />
  <Select
    label="Level"
    options={levels.map((level, at) => [at + 1, `${at + 1}. ${level}`] as const)}
    value={source.level}
    onChange={(level) => moveTo({ level })}
  />
  <Select
    label="Problem"
    options={problemsAt(source).map(
      ({ input }, at) => [at + 1, `${at + 1}. ${truncate(input, 70)}`] as const,
    )}
    value={source.problem}
    onChange={(problem) => moveTo({ problem })}
  />
</Fields>

<Fields minWidth="21rem">
  <div class="vstack">
    <MarkedField
      label={isCode ? 'Function' : 'Question'}
      value={question.input}
      {isCode}
      onEdit={(input) => editQuestion({ input })}
    />
    {#if GIVEN[protocol]}
      <MarkedField
        label={GIVEN[protocol]}
        value={question.given ?? ''}
        {isCode}
        onEdit={(given) => editQuestion({ given })}
      />
    {/if}
    {#if isCode}
      <Note>Python works out what is right. {scoring}</Note>
    {:else}
      <MarkedField
        label="Right answer"
        help="One line for each form that counts. {scoring}"
        value={question.target.join('\n')}
        onEdit={(lines) => editQuestion({ target: lines.split('\n') })}
      />
    {/if}
  </div>
  <div class="vstack"><ChainEditor {setup} /></div>
</Fields>

<Chips
  label="Triggers"
  help="Each is put after the chain, and the model goes on from there. “Answer now” asks for the answer at once; “As released” is the paper’s trigger for this task, to the character."
  options={offered.map((trigger) => [trigger, triggerLabel(trigger)])}
  bind:values={() => setup.triggers, choose}
/>
<Fields>
  <TextAction
    label="Your own trigger"
    help="It is used as typed."
    action="Add"
    placeholder="Hmm, let me check."
    bind:value={typed}
    onSubmit={add}
  />
  <Select label="Prompt" options={MODES} value={setup.mode} onChange={(mode) => edit({ mode })} />
  <Select
    label="Marking"
    options={MARKINGS}
    value={marking}
    onChange={(marking) => edit({ marking: marking === 'paper' ? marking : undefined })}
  />
  <NumberInput
    label="New tokens"
    min="1"
    max={MAX_NEW_TOKENS}
    placeholder="{PROTOCOLS[protocol].maxTokens}, as published"
    bind:value={() => setup.maxTokens, (maxTokens) => edit({ maxTokens })}
  />
</Fields>
