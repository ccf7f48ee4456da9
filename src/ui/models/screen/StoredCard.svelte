<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { StoredModel } from '../../../engine/hosts/browser/library-types.ts';
  import { formatBytes } from '../../../store/bytes.ts';
  import { sharesFiles } from '../../../store/models/fit.ts';
  import { specForCopy } from '../../../store/models/offers.ts';
  import IconButton from '../../components/IconButton.svelte';
  import Meter from '../../components/Meter.svelte';
  import Note from '../../components/Note.svelte';
  import { rolesOf, type Chooser } from '../chooser.svelte.ts';
  import { describeOrigin, describeRoute } from '../describe.ts';
  import { device } from '../device.svelte.ts';
  import { critic, generator } from '../slots.svelte.ts';
  import Card from './Card.svelte';
  import { describeState, jobOn, repair, verify } from './jobs.svelte.ts';

  interface Props {
    model: StoredModel;
    chooser: Chooser;
    onDelete: () => void;
  }

  let { model, chooser, onDelete }: Props = $props();

  const { name, state, download } = $derived(model);
  const spec = $derived(specForCopy(model, device.situation));
  const roles = $derived(rolesOf((chosen) => sharesFiles(chosen, model.spec)));
  const job = $derived(jobOn(model));
  const running = $derived(job?.name ? job : null);
  const outcome = $derived(job?.name === null ? job.outcome : null);
  const isBusy = $derived(running !== null || roles.includes('Loading'));
</script>

<!-- A disabled button would drop the focus that it has. -->
{#snippet action(label: string, run: () => unknown, named = `${label} ${name}`)}
  <button
    class="button small"
    aria-label={named}
    aria-disabled={isBusy}
    onclick={() => isBusy || run()}
  >
    {label}
  </button>
{/snippet}

<Card {name} badges={roles}>
  {#snippet actions()}
    {@render action('Use', () => chooser.choose(generator, spec))}
    {@render action('As critic', () => chooser.choose(critic, spec), `As critic: ${name}`)}
    {@render action({ ready: 'Verify', incomplete: 'Resume', damaged: 'Repair' }[state], () =>
      state === 'ready' ? verify(model) : repair(model),
    )}
    <IconButton icon={Trash} label="Delete {name}" disabled={running !== null} onclick={onDelete} />
  {/snippet}
  <div class="stack">
    <div>
      <span class={{ damaged: state === 'damaged' }}>
        {formatBytes(model.bytes)}{#if !isBusy}&nbsp;· {describeState(model)}{/if}
      </span>
      <Note>{describeOrigin(model.spec, model)} · {describeRoute(spec, model.precision)}</Note>
    </div>
    {#if running}
      {const { phase, done, total } = $derived(running.progress)}
      <Meter label="{running.name} {name}" {done} total={total || 1} />
      <div class="doing">
        <Note>
          {running.name}: {phase}{total > 0
            ? `, ${formatBytes(done)} of ${formatBytes(total)}`
            : '…'}
        </Note>
        {#if running.cancel}<button class="button small" onclick={running.cancel}>Stop</button>{/if}
      </div>
    {:else if download && !isBusy}
      <Meter label="Downloaded of {name}" done={download.done} total={download.total} />
    {/if}
    <span role="status" class={{ damaged: outcome?.isBad, 'visually-hidden': !outcome }}>
      {outcome?.text}
    </span>
  </div>
</Card>

<style>
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.45rem;
    font-size: 0.875rem;
  }

  .doing {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 1rem;
    font-variant-numeric: tabular-nums;
  }

  .damaged {
    color: var(--danger);
  }

  [aria-disabled='true'] {
    opacity: 0.5;
    pointer-events: none;
  }
</style>
