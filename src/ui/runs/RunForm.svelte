<!-- @component The set-up form of an experiment or a probe. It plans, saves and starts the run. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { untrack, type Snippet } from 'svelte';
  import { messageOf } from '../../engine/fault.ts';
  import { DEFAULT_TASK_ITEMS, type RunPlan } from '../../lab/runs/run.ts';
  import type { FileOptions } from '../../lab/runs/uploads.ts';
  import { LIMITS } from '../../lab/tasks/files/table.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import Fields from '../components/Fields.svelte';
  import Note from '../components/Note.svelte';
  import NumberInput from '../components/NumberInput.svelte';
  import Section from '../components/Section.svelte';
  import Segmented from '../components/Segmented.svelte';
  import type { AnyDraft } from '../drafts.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import { navigate } from '../shell/navigation.svelte.ts';
  import type { RunKind } from './kind.ts';
  import { start } from './runs.svelte.ts';

  interface RunFields {
    source: 'task' | 'own' | 'same';
    limit: number | null;
    maxTokens: number | null;
    seed: number | null;
  }

  interface Props {
    kind: RunKind;
    draft: AnyDraft & { fields: RunFields };
    /** The first section, where the items are chosen. A source without a label is not offered. */
    source: {
      title: string;
      help: string;
      labels: Partial<Record<RunFields['source'], string>>;
    };
    /** The last section, which sets the number of items, the token limit and the seed. */
    size: { itemsHelp: string; tokensLabel: string; tokensHelp: string; defaultTokens?: number };
    /** Why the form cannot be run yet. */
    obstacle: string | null;
    plan: () => Promise<[RunPlan, FileOptions | null]>;
    sourceFields: Snippet;
    sizeNote?: Snippet;
    /** Buttons to show beside "Run". */
    actions?: Snippet;
    /** The sections between the first and the last. */
    children: Snippet;
  }

  let {
    kind,
    draft,
    source,
    size,
    obstacle,
    plan,
    sourceFields,
    sizeNote,
    actions,
    children,
  }: Props = $props();

  const form = $derived(draft.fields);
  const sources = $derived(
    (['same', 'task', 'own'] as const).flatMap((id) => {
      const label = source.labels[id];
      return label ? [{ id, label }] : [];
    }),
  );

  let element: HTMLFormElement;
  let planning = $state(false);
  let refusal = $state('');
  let isResumed = $state(untrack(() => draft.isChanged));

  function clear(): void {
    draft.reset();
    isResumed = false;
    element.querySelector('input')?.focus();
  }

  async function run(): Promise<void> {
    if (planning || obstacle || !element.reportValidity()) return;
    [planning, refusal] = [true, ''];
    const { store, screen } = kind;
    try {
      const [planned, fileOptions] = await plan();
      if (!(await attempt(`save this ${store.noun}`, store.add(planned, fileOptions)))) return;
      // Without this, a browser short of space may drop hours of results unasked.
      void navigator.storage?.persist();
      draft.discard();
      start(kind, planned.id);
      navigate(screen, planned.id);
    } catch (error) {
      refusal = messageOf(error);
    } finally {
      planning = false;
    }
  }
</script>

<form class="vstack gap-xl" bind:this={element} onsubmit={(event) => event.preventDefault()}>
  {#if isResumed}
    <div class="actions hstack wrap">
      <Note>The form is as you left it.</Note>
      <button type="button" class="button small" onclick={clear}>Clear the form</button>
    </div>
  {/if}

  <Section title={source.title} help={source.help}>
    {#snippet control()}
      <Segmented
        label="Source"
        options={sources}
        value={form.source}
        onChange={(id) => (form.source = id)}
      />
    {/snippet}
    {@render sourceFields()}
  </Section>

  {@render children()}

  <Section title="Size">
    <Fields>
      <NumberInput
        label="Items"
        help={size.itemsHelp}
        min={1}
        max={LIMITS.rows}
        placeholder={form.source === 'task' ? String(DEFAULT_TASK_ITEMS) : 'All'}
        bind:value={form.limit}
      />
      <NumberInput
        label={size.tokensLabel}
        help={size.tokensHelp}
        min={1}
        max={100_000}
        placeholder={size.defaultTokens?.toString()}
        bind:value={form.maxTokens}
      />
      <NumberInput
        label="Seed"
        help="It picks the items. The same seed gives the same results."
        min={0}
        max={Number.MAX_SAFE_INTEGER}
        placeholder="0"
        bind:value={form.seed}
      />
    </Fields>
    {@render sizeNote?.()}
  </Section>

  {#if refusal}<FaultCard message={refusal} />{/if}
  <div class="actions hstack wrap">
    <button type="button" class="button primary" disabled={obstacle !== null} onclick={run}>
      <Play size={15} />
      {planning ? 'Checking the items…' : 'Run'}
    </button>
    {@render actions?.()}
    <div role="status">
      <Note>
        {obstacle ?? 'You can pause it, reload the page or go on chatting while it runs.'}
      </Note>
    </div>
  </div>
</form>

<style>
  form {
    margin-top: -0.75rem;
  }

  .actions {
    gap: 0.5rem 1rem;
  }

  [role='status'] {
    flex: 1 1 10rem;
  }

  button {
    flex: none;
    min-width: 7rem;
  }
</style>
