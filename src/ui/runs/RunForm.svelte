<!-- @component The frame of a set-up form, with the button that plans a run, saves it and starts it. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { untrack, type Snippet } from 'svelte';
  import { messageOf } from '../../engine/fault.ts';
  import type { RunPlan } from '../../lab/runs/run.ts';
  import type { FileOptions } from '../../lab/runs/uploads.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import Note from '../components/Note.svelte';
  import type { AnyDraft } from '../drafts.svelte.ts';
  import { attempt } from '../notices.svelte.ts';
  import { navigate } from '../shell/navigation.svelte.ts';
  import type { RunKind } from './kind.ts';
  import { start } from './runs.svelte.ts';

  interface Props {
    kind: RunKind;
    draft: AnyDraft;
    /** What stands between this form and a run. */
    obstacle: string | null;
    plan: () => Promise<[RunPlan, FileOptions | null]>;
    /** Buttons that stand beside "Run". */
    actions?: Snippet;
    children: Snippet;
  }

  let { kind, draft, obstacle, plan, actions, children }: Props = $props();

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
      void navigator.storage.persist();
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

<form bind:this={element} onsubmit={(event) => event.preventDefault()}>
  {#if isResumed}
    <div class="go">
      <Note>The form is as you left it.</Note>
      <button type="button" class="button small" onclick={clear}>Clear the form</button>
    </div>
  {/if}
  {@render children()}

  {#if refusal}<FaultCard message={refusal} />{/if}
  <div class="go">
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
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1.5rem;
    margin-top: -0.75rem;
  }

  .go {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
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
