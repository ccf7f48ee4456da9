<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { Fault, messageOf } from '../../engine/fault.ts';
  import {
    checkBackup,
    countStored,
    restoreBackup,
    writeBackup,
    type CheckedBackup,
  } from '../../store/backup/backup.ts';
  import { LOCAL_TABLE } from '../../store/backup/rows.ts';
  import { formatBytes } from '../../store/bytes.ts';
  import { importConversation, readConversation } from '../../store/chat/transfer.ts';
  import { saveFile } from '../components/downloads.ts';
  import FaultCard from '../components/FaultCard.svelte';
  import FileButton from '../components/FileButton.svelte';
  import Meter from '../components/Meter.svelte';
  import Modal from '../components/Modal.svelte';
  import { formatCount } from '../format.ts';
  import { layout, navigate } from '../shell/navigation.svelte.ts';
  import { stored } from '../stored.svelte.ts';
  import Field from './Field.svelte';
  import { Job } from './job.svelte.ts';
  import { eraseEverywhere, showRestoredEverywhere } from './open-tabs.ts';

  const UNCHANGED = 'Nothing has been changed.';
  const TABLE_NAMES = {
    conversations: 'Chats',
    messages: 'Messages',
    ratings: 'Ratings',
    memories: 'Memories',
    experiments: 'Experiments',
    probes: 'Probes',
    [LOCAL_TABLE]: 'Probes by hand',
    classFiles: 'Class files',
    tuningSets: 'Data sets for tuning',
    calibrations: 'Calibrations',
    preferences: 'Settings',
  };

  const [backing, restoring, importing, erasing] = [new Job(), new Job(), new Job(), new Job()];
  /** The backup that the user is being asked about. */
  let offered = $state.raw<CheckedBackup | null>(null);
  let isAskingToErase = $state(false);

  const isAsking = $derived(offered !== null || isAskingToErase);
  const backingFirst = new Job(() => isAsking);

  const storedCounts = stored(() => (offered ? countStored : async () => undefined));
  const comparison = $derived(
    Object.entries(TABLE_NAMES)
      .map(([table, name]) => ({
        name,
        now: storedCounts.current?.[table] ?? 0,
        next: offered?.counts[table] ?? 0,
      }))
      .filter(({ now, next }, at) => now || next || at === 0),
  );

  /** Saves a backup and reads it back, so that nobody relies on one that would be refused. */
  function backUp(job: Job): Promise<void> {
    return job.run('The backup failed.', async (step) => {
      const file = await writeBackup(step('Backing up'));
      saveFile(file.name, file);
      await checkBackup(file, step('Checking the backup')).catch((error: unknown) => {
        const [cause] = messageOf(error).split(/(?<=\.) /);
        throw new Fault(
          'unexpected',
          `It holds your data, but could not be restored. ${cause} Keep the file, and erase nothing.`,
        );
      });
      return `${file.name} (${formatBytes(file.size)}) has been checked and sent to your downloads.`;
    });
  }

  function closeDialog(): void {
    [offered, isAskingToErase] = [null, false];
    if (!backingFirst.isWorking) backingFirst.state = { name: 'idle' };
  }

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

{#snippet status({ state }: Job)}
  {const text = $derived(
    state.name === 'working' ? `${state.label}…` : state.name === 'done' ? state.message : '',
  )}
  <!-- The line is always in the page, so that a screen reader hears it change. -->
  <p role="status" class={['text-sm break-words', { 'visually-hidden': !text }]}>{text}</p>
  {#if state.name === 'working'}
    <Meter label={state.label} done={Math.round(100 * state.progress)} total={100} />
  {:else if state.name === 'failed'}
    <FaultCard message={state.message} />
  {/if}
{/snippet}

<!-- The foot of a dialog that asks before data is lost, and offers a backup first. -->
{#snippet confirmation(label: string, confirm: () => void)}
  {@render status(backingFirst)}
  <div class="button-row">
    <button class="button" onclick={() => backUp(backingFirst)}>Back up first</button>
    <button class="button" onclick={closeDialog}>Cancel</button>
    <button
      class="button primary"
      disabled={backingFirst.isWorking}
      onclick={() => {
        confirm();
        closeDialog();
      }}
    >
      {label}
    </button>
  </div>
{/snippet}

<section>
  <Field
    label="Back up everything"
    help="One file with your chats, experiments, probes, class files, calibrations and settings. Models are not in it: download or add those again. It is not encrypted."
  >
    <button class="button" onclick={() => backUp(backing)}><Download size={16} /> Back up</button>
  </Field>
  {@render status(backing)}
  <Field
    label="Restore a backup"
    help="It takes the place of all that is here, but for the models. You see what it holds first."
  >
    <FileButton label="Restore" takes="file" onPick={([{ file }]) => check(file as File)} />
  </Field>
  {@render status(restoring)}
</section>

<section>
  <Field
    label="Import a chat"
    help="Adds a chat that was exported as JSON. To export one, use its button in the sidebar."
  >
    <FileButton label="Import" takes="file" onPick={([{ file }]) => importChat(file as File)} />
  </Field>
  {@render status(importing)}
</section>

<section>
  <Field label="Erase everything" help="All your data and every model, from this browser.">
    <button class="button danger" onclick={() => (isAskingToErase = true)}>
      <Trash size={16} /> Erase
    </button>
  </Field>
  {@render status(erasing)}
</section>

{#if offered}
  <Modal title="Restore this backup?" shape="narrow" onClose={closeDialog}>
    <div class="vstack gap-md text-md break-words">
      <p>{offered.file.name} was made on {dateOf(offered)}.</p>
      <table class="numeric">
        <thead>
          <tr>
            <td></td><th scope="col" class="eyebrow">Here now</th><th scope="col" class="eyebrow">
              In the backup
            </th>
          </tr>
        </thead>
        <tbody>
          {#each comparison as { name, now, next } (name)}
            <tr>
              <th scope="row">{name}</th>
              <td>{storedCounts.current ? formatCount(now) : ''}</td>
              <td>{formatCount(next)}</td>
            </tr>
          {/each}
        </tbody>
      </table>
      <p>What is here now will be gone for good. Models stay. Every open tab of the app reloads.</p>
    </div>
    {@render confirmation('Replace', () => restore(offered!))}
  </Modal>
{/if}

{#if isAskingToErase}
  <Modal title="Erase everything?" shape="narrow" onClose={closeDialog}>
    <div class="vstack gap-md text-md">
      <p>
        Your chats, experiments, probes, class files, calibrations, settings, unsent text and models
        will be gone for good. Whatever is running stops, in every tab.
      </p>
      <p>
        The app’s own offline copy stays, and holds nothing of yours. To remove that too, clear this
        site’s data in your browser.
      </p>
      <p>Files that you saved stay, and your browser’s history may list the titles of chats.</p>
    </div>
    {@render confirmation('Erase all', erase)}
  </Modal>
{/if}

<style>
  section :global(.button) {
    flex: none;
    min-width: 6.75rem;
  }

  .danger {
    color: var(--danger);
  }

  p {
    margin: 0;
  }

  .button-row {
    --accent: var(--danger);
    justify-content: end;

    /* All three buttons fit in one row on a phone. */
    button {
      padding-inline: 0.65rem;
    }

    :first-child {
      margin-right: auto;
    }
  }

  table {
    border-collapse: collapse;
    text-align: end;
  }

  th,
  td {
    padding: 0.25rem 0;
    border-bottom: 1px solid var(--line);
  }

  [scope='row'] {
    font-weight: 400;
    text-align: start;
  }
</style>
