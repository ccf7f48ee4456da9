<!-- @component A button whose dialog gives a set-up as a link and as a file. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Share from '@lucide/svelte/icons/share-2';
  import type { Snippet } from 'svelte';
  import { messageOf } from '../../../engine/fault.ts';
  import { describeNeeds, describeSample } from '../../../lab/probes/classroom/report.ts';
  import {
    encodeShared,
    type EncodedSetup,
    type Shared,
  } from '../../../lab/probes/classroom/setup.ts';
  import { slug } from '../../../lab/runs/export.ts';
  import { titleOf } from '../../../lab/runs/run.ts';
  import CopyButton from '../../components/CopyButton.svelte';
  import { download } from '../../components/downloads.ts';
  import FaultCard from '../../components/FaultCard.svelte';
  import Labelled from '../../components/Labelled.svelte';
  import Modal from '../../components/Modal.svelte';
  import Note from '../../components/Note.svelte';
  import { attempt } from '../../notices.svelte.ts';
  import { hrefOf } from '../../shell/navigation.svelte.ts';
  import { SHARED } from './shared-link.svelte.ts';

  interface Props {
    /** This is called when the dialog opens, and again when state that it reads changes. */
    prepare: () => Promise<Shared> | Shared;
    small?: boolean;
    disabled?: boolean;
    /** Options to show above the link. */
    children?: Snippet;
  }

  let { prepare, small, disabled, children }: Props = $props();

  const help = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(location.hostname)
    ? `It leads to ${location.host}, so it opens only on a device that runs the app there. The file opens in any copy.`
    : 'The set-up is in the link itself, after the #, which a browser sends to no server.';

  let isOpen = $state(false);

  async function make(): Promise<EncodedSetup & { shared: Shared }> {
    const shared = await prepare();
    return { shared, ...(await encodeShared(shared)) };
  }

  function save(shared: Shared, file: EncodedSetup['file']): void {
    const stem = shared.kind === 'probe' ? slug(titleOf(shared.probe)) : 'one-problem';
    void attempt('save the set-up', download(stem, 'json', [file]));
  }
</script>

<button
  type="button"
  class={['button', { small }]}
  aria-haspopup="dialog"
  {disabled}
  onclick={({ currentTarget }) => (isOpen = currentTarget.form?.reportValidity() ?? true)}
>
  <Share size={14} /> Share
</button>

{#if isOpen}
  <Modal title="Share with a class" onClose={() => (isOpen = false)}>
    {@render children?.()}
    {#await make()}
      <Note>Packing the set-up…</Note>
    {:then { shared, payload, file }}
      {#if payload === null}
        <Note>This set-up holds too much for a link, so share it as a file.</Note>
      {:else}
        {const link = $derived(new URL(hrefOf('probes', SHARED + payload), location.href).href)}
        <Labelled label="Link" {help}>
          {#snippet children(control)}
            <div class="hstack wrap">
              <input {...control} readonly value={link} onfocus={(e) => e.currentTarget.select()} />
              <CopyButton text={link} label="Copy the link" />
            </div>
          {/snippet}
        </Labelled>
      {/if}
      <div class="button-row">
        <button class="button" onclick={() => save(shared, file)}>
          <Download size={14} /> Save as a file
        </button>
      </div>
      <Note>
        {shared.kind === 'probe'
          ? describeSample(shared)
          : 'It holds the problem as it stands now.'}
        Students open a file on the Class tab of Probes. Nothing runs until they press Run.
        {shared.kind === 'probe' ? describeNeeds(shared.probe) : ''}
      </Note>
    {:catch error}
      <FaultCard message={messageOf(error)} />
    {/await}
  </Modal>
{/if}

<style>
  input {
    flex: 1;
    min-width: 12rem;
  }
</style>
