<!--
@component Opens a shared problem in the playground, and asks first if that holds the user's edits.
-->
<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { isEdited } from '../../../lab/probes/playground/problems.ts';
  import {
    hasCustomTriggers,
    isSameSetup,
    type Setup,
  } from '../../../lab/probes/playground/setup.ts';
  import { clipped } from '../../../lab/runs/labels.ts';
  import Note from '../../components/Note.svelte';
  import Page from '../../components/Page.svelte';
  import { notices } from '../../notices.svelte.ts';
  import { hrefOf } from '../../shell/navigation.svelte.ts';
  import { playground } from '../playground/playground.svelte.ts';
  import Card from './Card.svelte';

  let { problem }: { problem: Setup } = $props();

  const PLAYGROUND = hrefOf('probes', 'hand');
  const OPENED = 'The shared problem is open. Nothing runs until you press Run.';

  const current = untrack(() => playground.setup);
  const isOpen = untrack(() => current !== null && isSameSetup(current, problem));
  const holdsEdits =
    current !== null && !isOpen && (isEdited(current) || hasCustomTriggers(current));

  function open(): void {
    if (!isOpen) playground.open(problem);
    notices.set(OPENED, { tone: 'info' });
    // Replacing the history entry stops Back from opening the problem again.
    location.replace(PLAYGROUND);
  }

  onMount(() => {
    if (!holdsEdits) open();
  });
</script>

{#if holdsEdits}
  <Page title="Shared set-up">
    <Card title="A shared problem">
      <span dir="auto">{clipped(problem.question.input)}</span>
      <Note>
        The “One problem” tab holds edits. If you open this problem they are set aside, and “Bring
        back my edits” returns to them.
        {#if playground.setAside}The edits that were set aside before them will be lost.{/if}
      </Note>
      <div class="button-row">
        <button class="button primary" onclick={open}>Open the shared problem</button>
        <a class="button" href={PLAYGROUND}>Keep my edits</a>
      </div>
    </Card>
  </Page>
{/if}
