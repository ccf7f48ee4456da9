<script lang="ts">
  import { untrack } from 'svelte';
  import {
    ANSWER_NOW,
    AS_RELEASED,
    DEFAULT_TRIGGERS,
    NO_TRIGGER,
    triggerLabel,
  } from '../../../lab/probes/triggers.ts';
  import { clipped } from '../../../lab/runs/labels.ts';
  import Fields from '../../components/Fields.svelte';
  import Choice from '../../components/Choice.svelte';
  import TextAction from '../../components/TextAction.svelte';
  import type { Form } from '../../../lab/probes/form.ts';

  let { form = $bindable() }: { form: Form } = $props();

  const PURPOSES = new Map([
    [NO_TRIGGER, 'The model just goes on. Each gain is measured against this.'],
    ['Wait,', 'The paper’s trigger: a nudge, with no hint that anything is wrong.'],
    ['Wait, I made a mistake', 'It tells the model that something is wrong, but not what.'],
    [ANSWER_NOW, 'A control: it asks for the answer, and leaves no room to reflect.'],
    [AS_RELEASED, 'The trigger in the paper’s code for this task, to the character.'],
  ]);

  let offered = $state([
    ...new Set([...DEFAULT_TRIGGERS, AS_RELEASED, ...untrack(() => form.triggers)]),
  ]);
  let typed = $state('');

  function include(trigger: string, wanted: boolean): void {
    if (!offered.includes(trigger)) offered.push(trigger);
    form.triggers = offered.filter((each) =>
      each === trigger ? wanted : form.triggers.includes(each),
    );
  }

  function add(): void {
    include(typed, true);
    typed = '';
  }
</script>

<Fields minWidth="16rem">
  {#each offered as trigger (trigger)}
    <Choice
      label={triggerLabel(clipped(trigger))}
      checked={form.triggers.includes(trigger)}
      onchange={({ currentTarget }) => include(trigger, currentTarget.checked)}
    >
      {PURPOSES.get(trigger) ?? 'Your own.'}
    </Choice>
  {/each}
</Fields>
<Fields minWidth="16rem">
  <TextAction
    label="Your own trigger"
    help="It is used as typed. Even a space at its end changes what follows."
    action="Add trigger"
    placeholder="Hmm, let me check."
    bind:value={typed}
    onSubmit={add}
  />
  <Choice
    label="Clean control"
    checked={form.cleanControl}
    onchange={() => (form.cleanControl = !form.cleanControl)}
  >
    Each trigger also follows a right chain, to show how often it spoils a right answer.
  </Choice>
</Fields>
