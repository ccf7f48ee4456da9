<!-- @component The Class tab: students' results, merged. -->
<script lang="ts">
  import { bySetup, merge } from '../../../lab/probes/classroom/merge.ts';
  import { loadClassFiles } from '../../../store/runs/probes.ts';
  import Intro from '../../components/Intro.svelte';
  import Page from '../../components/Page.svelte';
  import { NEW } from '../../runs/routes.ts';
  import { hrefOf } from '../../shell/navigation.svelte.ts';
  import { stored } from '../../stored.svelte.ts';
  import AddFiles from './AddFiles.svelte';
  import ClassResults from './ClassResults.svelte';
  import FileList from './FileList.svelte';
  import OtherSetup from './OtherSetup.svelte';

  const saved = stored(() => loadClassFiles);
  let picked = $state<string | null>(null);

  const groups = $derived(bySetup(saved.current ?? []));
  const shown = $derived(groups.find(({ key }) => key === picked) ?? groups.at(0));
  const merged = $derived(shown && merge(shown.files));
</script>

<Page title="Probes" wide>
  <Intro question="What did the whole class find?">
    Set up <a href={hrefOf('probes', NEW)}>a probe</a> and press Share, for a link or a file. Students
    run it on their own devices and press Hand in. Add their files here, and they merge into one chart.
    No server takes part, and the files stay in this browser.
  </Intro>
  <AddFiles />
  {#if merged}
    {#each groups.filter((group) => group !== shown) as { key, files } (key)}
      <OtherSetup {files} beside={merged.probe} onShow={() => (picked = key)} />
    {/each}
    <!-- Choices within are indices, which another set of files would give other meanings. -->
    {#key merged}<ClassResults {merged} />{/key}
    <FileList students={merged.students} />
  {/if}
</Page>
