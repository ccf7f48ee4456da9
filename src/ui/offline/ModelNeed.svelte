<script lang="ts">
  import { displayName } from '../../engine/catalogue.ts';
  import type { ModelSpec } from '../../engine/spec.ts';
  import { pool } from '../models/shared-pool.ts';
  import { notices } from '../notices.svelte.ts';
  import { layout } from '../shell/navigation.svelte.ts';
  import Need from './Need.svelte';
  import type { Choice } from './readiness.svelte.ts';
  import { isWorking, STILL_WORKING } from './service-worker.ts';

  let { choice }: { choice: Choice } = $props();

  const { slot, spec, isStored } = $derived(choice);
  const state = $derived(slot.state);
  const action = $derived.by(() => {
    if (!spec) return { label: 'Choose a model', run: () => (layout.dialog = 'models') };
    const wanted = spec;
    if (isStored || state.status === 'loading') return null;
    return { label: 'Get the rest', run: () => loadAfresh(wanted) };
  });

  /** A model that is in memory runs on without its files. Only a new load fetches them. */
  async function loadAfresh(wanted: ModelSpec): Promise<void> {
    if (state.status === 'ready' && (await isWorking())) {
      notices.set(STILL_WORKING, { tone: 'info' });
      return;
    }
    pool.unload(wanted);
    await slot.load(wanted);
  }
</script>

<Need name={slot.role === 'critic' ? 'The critic' : 'The generator'} isMet={isStored} {action}>
  <span>
    {#if !spec}
      No model is chosen.
    {:else if isStored}
      All of {displayName(spec.id)} is here.
    {:else if state.status === 'loading'}
      {displayName(spec.id)} is on its way.
    {:else}
      Some or all of {displayName(spec.id)} is missing.
      {#if state.status === 'failed'}{state.fault.message}{/if}
    {/if}
  </span>
</Need>
