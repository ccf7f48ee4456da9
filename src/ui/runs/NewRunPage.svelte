<!-- @component The page of a set-up form. It waits for the device profile and for any run to repeat. -->
<script lang="ts" generics="Plan extends RunPlan">
  import type { Snippet } from 'svelte';
  import { messageOf } from '../../engine/fault.ts';
  import type { RunPlan } from '../../lab/runs/run.ts';
  import type { FileOptions } from '../../lab/runs/uploads.ts';
  import BackLink from '../components/BackLink.svelte';
  import FaultCard from '../components/FaultCard.svelte';
  import Page from '../components/Page.svelte';
  import { device } from '../models/device.svelte.ts';
  import type { RunKind } from './kind.ts';
  import { AGAIN, NEW } from './routes.ts';

  interface Props {
    kind: RunKind<Plan>;
    /** The part of the address after the screen's name. */
    route?: string;
    children: Snippet<[earlier: Plan | undefined, options: FileOptions | null]>;
  }

  let { kind, route = NEW, children }: Props = $props();

  const { store } = $derived(kind);
  const againId = $derived(route.startsWith(AGAIN) ? route.slice(AGAIN.length) : null);
  const loading = $derived(
    againId ? Promise.all([store.loadPlan(againId), store.loadRow(againId)]) : [],
  );
</script>

<Page title="New {store.noun}">
  <BackLink screen={kind.screen} />
  {#await loading then [earlier, row]}
    {#if device.profile}{@render children(earlier, row?.fileOptions ?? null)}{/if}
  {:catch error}
    <FaultCard message={messageOf(error)} />
  {/await}
</Page>
