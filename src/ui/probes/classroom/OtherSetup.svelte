<!-- @component Names the files of a set-up that is not on show, and says how it differs. -->
<script lang="ts">
  import type { ClassFile } from '../../../lab/probes/classroom/hand-in.ts';
  import { differencesBetween } from '../../../lab/probes/classroom/merge.ts';
  import { quoteAll } from '../../../lab/tasks/files/table.ts';
  import type { Probe } from '../../../lab/probes/probe.ts';
  import Note from '../../components/Note.svelte';
  import Card from './Card.svelte';
  import RemoveAll from './RemoveAll.svelte';
  import { describeSetup, listed } from '../../../lab/probes/classroom/report.ts';

  let { files, beside, onShow }: { files: ClassFile[]; beside: Probe; onShow: () => void } =
    $props();

  const [{ probe }] = $derived(files);
  const names = $derived(files.map(({ fileName }) => fileName).sort());
</script>

<Card title="Left out: another set-up">
  <Note>
    The set-up of {quoteAll(names)} differs in its {listed(differencesBetween(probe, beside))}. It
    is {describeSetup(probe)}.
  </Note>
  <div class="button-row">
    <button class="button small" onclick={onShow}>Show that set-up</button>
    <RemoveAll {files} />
  </div>
</Card>
