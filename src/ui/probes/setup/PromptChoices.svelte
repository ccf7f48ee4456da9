<!-- @component Whose wrong chain the model reads, how it is put to it, and how it is marked. -->
<script lang="ts">
  import Fields from '../../components/Fields.svelte';
  import Choice from '../../components/Choice.svelte';
  import type { Form } from '../../../lab/probes/form.ts';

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
</script>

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
