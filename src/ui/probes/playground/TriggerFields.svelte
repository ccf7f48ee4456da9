<script lang="ts">
  import { MAX_NEW_TOKENS } from '../../../lab/probes/playground/run.ts';
  import type { Setup } from '../../../lab/probes/playground/setup.ts';
  import type { Marking, Mode } from '../../../lab/probes/probe.ts';
  import { PROTOCOLS } from '../../../lab/probes/protocols.ts';
  import { AS_RELEASED, DEFAULT_TRIGGERS, triggerLabel } from '../../../lab/probes/triggers.ts';
  import Chips from '../../components/Chips.svelte';
  import Fields from '../../components/Fields.svelte';
  import NumberInput from '../../components/NumberInput.svelte';
  import Select from '../../components/Select.svelte';
  import TextAction from '../../components/TextAction.svelte';
  import { playground } from './playground.svelte.ts';

  let { setup }: { setup: Setup } = $props();

  const MODES: [Mode, string][] = [
    ['raw', 'Raw text, as published'],
    ['trimmed', 'Raw text, trimmed'],
    ['chat', 'Chat, for an instruct model'],
  ];

  const MARKINGS: [Marking, string][] = [
    ['value', 'By value'],
    ['paper', 'The paper’s rule'],
  ];

  /** The person's own triggers stay on offer once they are switched off. */
  let seen = $state([...DEFAULT_TRIGGERS, AS_RELEASED]);
  let typed = $state('');

  const offered = $derived([...new Set([...seen, ...setup.triggers])]);

  function edit(changes: Partial<Setup>): void {
    playground.edit({ ...setup, ...changes });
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
    value={setup.marking ?? 'value'}
    onChange={(marking) => edit({ marking: marking === 'paper' ? marking : undefined })}
  />
  <NumberInput
    label="New tokens"
    min="1"
    max={MAX_NEW_TOKENS}
    placeholder="{PROTOCOLS[setup.protocol].maxTokens}, as published"
    bind:value={() => setup.maxTokens, (maxTokens) => edit({ maxTokens })}
  />
</Fields>
