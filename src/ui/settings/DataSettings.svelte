<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { checkBackup, restoreBackup, type CheckedBackup } from '../../store/backup/backup.ts';
  import { readConversation } from '../../store/chat/conversation-file.ts';
  import { importConversation } from '../../store/chat/transfer.ts';
  import FileButton from '../components/FileButton.svelte';
  import { layout, navigate } from '../shell/navigation.svelte.ts';
  import { backUp } from './data/back-up.ts';
  import Confirm from './data/Confirm.svelte';
  import Contents from './data/Contents.svelte';
  import JobStatus from './data/JobStatus.svelte';
  import Field from './Field.svelte';
  import { Job } from './job.svelte.ts';
  import { eraseEverywhere, showRestoredEverywhere } from './open-tabs.ts';

  const UNCHANGED = 'Nothing has been changed.';

  const [backing, restoring, importing, erasing] = [new Job(), new Job(), new Job(), new Job()];
  /** The backup that the person is being asked about. */
  let offered = $state.raw<CheckedBackup | null>(null);
  let isAskingToErase = $state(false);

  function check(file: File): Promise<void> {
    return restoring.run(UNCHANGED, async (step) => {
      offered = await checkBackup(file, step(`Checking ${file.name}`));
    });
  }

  function restore(backup: CheckedBackup): Promise<void> {
    return restoring.run(UNCHANGED, async (step) => {
      await restoreBackup(backup, step('Restoring'));
      showRestoredEverywhere();
    });
  }

  function importChat(file: File): Promise<void> {
    return importing.run('Nothing was imported.', async (step) => {
      step(`Importing ${file.name}`);
      navigate('chat', await importConversation(await readConversation(file)));
      layout.dialog = null;
    });
  }

  function erase(): Promise<void> {
    return erasing.run('Not everything could be erased.', (step) => {
      step('Erasing');
      return eraseEverywhere();
    });
  }

  function dateOf({ createdAt }: CheckedBackup): string {
    return new Date(createdAt).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short' });
  }
</script>

<section>
  <Field
    label="Back up everything"
    help="One file with your chats, experiments, probes, class files, calibrations and settings. Models are not in it: download or add those again. It is not encrypted."
  >
    <button class="button" onclick={() => backUp(backing)}><Download size={16} /> Back up</button>
  </Field>
  <JobStatus job={backing} />
  <Field
    label="Restore a backup"
    help="It takes the place of all that is here, but for the models. You see what it holds first."
  >
    <FileButton label="Restore" takes="file" onPick={([{ file }]) => check(file as File)} />
  </Field>
  <JobStatus job={restoring} />
</section>

<section>
  <Field
    label="Import a chat"
    help="Adds a chat that was exported as JSON. To export one, use its button in the sidebar."
  >
    <FileButton label="Import" takes="file" onPick={([{ file }]) => importChat(file as File)} />
  </Field>
  <JobStatus job={importing} />
</section>

<section>
  <Field label="Erase everything" help="All your data and every model, from this browser.">
    <button class="button danger" onclick={() => (isAskingToErase = true)}>
      <Trash size={16} /> Erase
    </button>
  </Field>
  <JobStatus job={erasing} />
</section>

{#if offered}
  <Confirm
    title="Restore this backup?"
    action="Replace"
    onConfirm={() => restore(offered!)}
    onClose={() => (offered = null)}
  >
    <p>{offered.file.name} was made on {dateOf(offered)}.</p>
    <Contents counts={offered.counts} />
    <p>What is here now will be gone for good. Models stay. Every open tab of the app reloads.</p>
  </Confirm>
{/if}

{#if isAskingToErase}
  <Confirm
    title="Erase everything?"
    action="Erase all"
    onConfirm={erase}
    onClose={() => (isAskingToErase = false)}
  >
    <p>
      Your chats, experiments, probes, class files, calibrations, settings, unsent text and models
      will be gone for good. Whatever is running stops, in every tab.
    </p>
    <p>
      The app’s own offline copy stays, and holds nothing of yours. To remove that too, clear this
      site’s data in your browser.
    </p>
    <p>Files that you saved stay, and your browser’s history may list the titles of chats.</p>
  </Confirm>
{/if}

<style>
  section :global(.button) {
    flex: none;
    min-width: 6.75rem;
  }

  .danger {
    color: var(--danger);
  }
</style>
