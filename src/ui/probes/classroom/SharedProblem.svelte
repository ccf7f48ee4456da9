<!-- @component Puts a shared problem on the by-hand screen, and asks first if edits lie there. -->
<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { isEdited } from '../../../lab/probes/playground/problems.ts';
  import { isSameSetup, type Setup } from '../../../lab/probes/playground/setup.ts';
  import { DEFAULT_TRIGGERS } from '../../../lab/probes/triggers.ts';
  import { clipped } from '../../../lab/runs/labels.ts';
  import Note from '../../components/Note.svelte';
  import Page from '../../components/Page.svelte';
  import { notices } from '../../notices.svelte.ts';
  import { hrefOf } from '../../shell/navigation.svelte.ts';
  import { playground } from '../playground/playground.svelte.ts';
  import Card from './Card.svelte';

  let { problem }: { problem: Setup } = $props();

  const BY_HAND = hrefOf('probes', 'hand');
  const OPENED = 'The shared problem is open. Nothing runs until you press Run.';

  const own = untrack(() => playground.setup);
  const isThere = untrack(() => own !== null && isSameSetup(own, problem));
  const holdsEdits =
    own !== null &&
    !isThere &&
    (isEdited(own) || own.triggers.some((trigger) => !DEFAULT_TRIGGERS.includes(trigger)));

  function open(): void {
    if (!isThere) playground.open(problem);
    notices.set(OPENED, { tone: 'info' });
    // Or Back would lead here, and open it again.
    location.replace(BY_HAND);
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
        <a class="button" href={BY_HAND}>Keep my edits</a>
      </div>
    </Card>
  </Page>
{/if}
