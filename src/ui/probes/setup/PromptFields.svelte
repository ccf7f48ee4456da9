<!--
@component Whose wrong chain the model reads, how it is prompted and scored, and the triggers.
-->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Form } from '../../../lab/probes/form.ts';
  import {
    ANSWER_NOW,
    AS_RELEASED,
    DEFAULT_TRIGGERS,
    NO_TRIGGER,
    triggerLabel,
  } from '../../../lab/probes/triggers.ts';
  import { clipped } from '../../../lab/runs/labels.ts';
  import Choice from '../../components/Choice.svelte';
  import Fields from '../../components/Fields.svelte';
  import Section from '../../components/Section.svelte';
  import TextAction from '../../components/TextAction.svelte';

  let { form = $bindable() }: { form: Form } = $props();

  const GROUPS = [
    {
      field: 'reflection',
      label: 'Whose chain',
      options: [
        ['situational', 'Situational reflection', 'The wrong chain is someone else’s.'],
        [
          'self',
          'Self-reflection',
          'The model tries each question first, and its own wrong attempts are the chains. This is harder, and slower.',
        ],
      ],
    },
    {
      field: 'mode',
      label: 'Prompt',
      options: [
        ['raw', 'Raw text', 'Plain completion with the published stops. It suits any model.'],
        [
          'trimmed',
          'Trimmed',
          'Raw text that ends where the model loops or starts another problem, which is quicker.',
        ],
        [
          'chat',
          'Chat template',
          'The chain opens the model’s own turn in a chat. This is for instruct models, and departs from the paper.',
        ],
      ],
    },
    {
      field: 'marking',
      label: 'Marking',
      options: [
        [
          'value',
          'By value',
          'Marks the model’s answer as an experiment does, and nothing that it invents after it.',
        ],
        [
          'paper',
          'The paper’s rule',
          'For comparing with the paper. It takes 18.00 not to be 18, and marks an invented problem.',
        ],
      ],
    },
  ] as const;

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

<Section title="Chain and prompt">
  {#each GROUPS as { field, label: name, options } (field)}
    <div class="vstack gap-xs" role="radiogroup" aria-label={name}>
      <h3 class="eyebrow">{name}</h3>
      <Fields minWidth="16rem">
        {#each options as [value, label, description] (value)}
          <Choice
            type="radio"
            name={field}
            {label}
            checked={form[field] === value}
            onchange={() => Object.assign(form, { [field]: value })}
          >
            {description}
          </Choice>
        {/each}
      </Fields>
    </div>
  {/each}
</Section>

<Section
  title="Triggers"
  help="A trigger follows the chain, and the model goes on from there. All triggers follow the same chains."
>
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
</Section>
