<!-- @component The Class tab: students' results, merged. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { ClassFile } from '../../../lab/probes/classroom/hand-in.ts';
  import { bySetup, differencesBetween, merge } from '../../../lab/probes/classroom/merge.ts';
  import { describeSetup } from '../../../lab/probes/classroom/report.ts';
  import { describeWeights } from '../../../lab/runs/labels.ts';
  import { quoteAll } from '../../../lab/tasks/files/table.ts';
  import { listOf, plural } from '../../../reflection/text/words.ts';
  import { loadClassFiles, removeClassFiles } from '../../../store/runs/probes.ts';
  import IconButton from '../../components/IconButton.svelte';
  import Intro from '../../components/Intro.svelte';
  import Modal from '../../components/Modal.svelte';
  import Note from '../../components/Note.svelte';
  import Page from '../../components/Page.svelte';
  import Section from '../../components/Section.svelte';
  import { formatCount } from '../../format.ts';
  import { attempt } from '../../notices.svelte.ts';
  import { NEW } from '../../runs/routes.ts';
  import { hrefOf } from '../../shell/navigation.svelte.ts';
  import { stored } from '../../stored.svelte.ts';
  import AddFiles from './AddFiles.svelte';
  import Card from './Card.svelte';
  import ClassResults from './ClassResults.svelte';

  const saved = stored(() => loadClassFiles);
  let picked = $state<string | null>(null);
  /** The files that the open dialog asks to remove. */
  let removing = $state.raw<ClassFile[] | null>(null);

  const groups = $derived(bySetup(saved.current ?? []));
  const shown = $derived(groups.find(({ key }) => key === picked) ?? groups.at(0));
  const merged = $derived(shown && merge(shown.files));

  function describe({ probe, results }: ClassFile): string {
    const total = probe.items.length * probe.models.length;
    return [
      `${formatCount(results.length)} of ${formatCount(total)} done`,
      describeWeights(results.map(({ generator }) => generator)),
    ].join(' · ');
  }

  function remove(files: ClassFile[]): void {
    void attempt(`remove ${plural(files.length, 'file')}`, removeClassFiles(files));
    removing = null;
  }
</script>

{#snippet removeAll(files: ClassFile[])}
  <button class="button small" aria-haspopup="dialog" onclick={() => (removing = files)}>
    Remove {plural(files.length, 'file')}
  </button>
{/snippet}

<Page title="Probes" wide>
  <Intro question="What did the whole class find?">
    Set up <a href={hrefOf('probes', NEW)}>a probe</a> and press Share, for a link or a file. Students
    run it on their own devices and press Hand in. Add their files here, and they merge into one chart.
    No server takes part, and the files stay in this browser.
  </Intro>
  <AddFiles />
  {#if merged}
    {#each groups.filter((group) => group !== shown) as { key, files } (key)}
      {const [{ probe }] = $derived(files)}
      {const names = $derived(files.map(({ fileName }) => fileName).sort())}
      <Card title="Left out: another set-up">
        <Note>
          The set-up of {quoteAll(names)} differs in its {listOf(
            differencesBetween(probe, merged.probe),
          )}. It is {describeSetup(probe)}.
        </Note>
        <div class="button-row">
          <button class="button small" onclick={() => (picked = key)}>Show that set-up</button>
          {@render removeAll(files)}
        </div>
      </Card>
    {/each}
    <!-- The selections inside are indices, which would mean something else for other files. -->
    {#key merged}<ClassResults {merged} />{/key}
    <Section
      title="Files"
      help="An unfinished run counts for what it has. Where a student handed in one run twice, the newer labels count."
    >
      {#snippet control()}{@render removeAll(
          merged.students.flatMap(({ files }) => files),
        )}{/snippet}
      <ul class="plain-list text-md break-words" aria-label="Files">
        {#each merged.students as { name, files } (name)}
          {#each files as file (file.id)}
            <li class="hstack spread">
              <div>
                <bdi>{name}</bdi>
                <small class="caption"><bdi>{file.fileName}</bdi> · {describe(file)}</small>
              </div>
              <IconButton
                icon={X}
                label="Remove {file.fileName}"
                onclick={() => attempt('remove this file', removeClassFiles([file]))}
              />
            </li>
          {/each}
        {/each}
      </ul>
    </Section>
  {/if}
</Page>

{#if removing}
  <Modal
    title="Remove {plural(removing.length, 'file')}?"
    shape="narrow"
    onClose={() => (removing = null)}
  >
    <span>This browser forgets its copies. The files that you added stay where they are.</span>
    <div class="button-row" style:justify-content="end">
      <button class="button" onclick={() => (removing = null)}>Cancel</button>
      <button class="button primary" onclick={() => remove(removing!)}>Remove</button>
    </div>
  </Modal>
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr));
    gap: 0.5rem 2rem;
  }

  li {
    align-items: start;
  }

  small {
    display: block;
  }
</style>
