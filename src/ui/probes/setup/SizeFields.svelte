<script lang="ts">
  import { DEFAULT_TASK_ITEMS } from '../../../lab/experiments/plan.ts';
  import { mostContinuations, type Form } from '../../../lab/probes/form.ts';
  import type { Protocol } from '../../../lab/probes/protocols.ts';
  import { LIMITS } from '../../../lab/tasks/files/table.ts';
  import { plural } from '../../../reflection/text/words.ts';
  import Fields from '../../components/Fields.svelte';
  import Note from '../../components/Note.svelte';
  import NumberInput from '../../components/NumberInput.svelte';
  import SeedInput from '../../runs/SeedInput.svelte';

  interface Props {
    form: Form;
    /** Absent until a file has been read. */
    protocol?: Protocol;
    /** How many problems a file holds. A generator makes as many as are asked for. */
    available?: number;
  }

  let { form = $bindable(), protocol, available }: Props = $props();

  const items = $derived(
    Math.min(form.limit ?? available ?? DEFAULT_TASK_ITEMS, available ?? Infinity),
  );
  const continuations = $derived(mostContinuations(form, items));
</script>

<Fields>
  <NumberInput
    label="Items"
    help="20 gives a first look. A gain of 5 points takes several hundred."
    min={1}
    max={LIMITS.rows}
    placeholder={form.source === 'task' ? String(DEFAULT_TASK_ITEMS) : 'All'}
    bind:value={form.limit}
  />
  <NumberInput
    label="New tokens"
    help="After each trigger. Left empty, it is the published limit{protocol
      ? `, ${protocol.maxTokens}`
      : ''}."
    min={1}
    max={100_000}
    placeholder={protocol && String(protocol.maxTokens)}
    bind:value={form.maxTokens}
  />
  <SeedInput bind:value={form.seed} />
</Fields>
{#if protocol}
  <Note>
    Each model writes up to {plural(continuations, 'continuation')}, or
    {plural(continuations * (form.maxTokens ?? protocol.maxTokens), 'token')}{form.reflection ===
    'self'
      ? ', after its own attempts'
      : ''}.
  </Note>
{/if}
