<!-- @component A playground run, live or recorded. -->
<script lang="ts">
  import { titleOfChain } from '../../../lab/probes/playground/problems.ts';
  import { withUserLabel, type PlaygroundRun } from '../../../lab/probes/playground/run.ts';
  import { isClean } from '../../../lab/probes/playground/setup.ts';
  import ChainView from '../chain/ChainView.svelte';

  let { run, onChange }: { run: PlaygroundRun; onChange: (run: PlaygroundRun) => void } = $props();
</script>

<ChainView
  trace={run.trace}
  chain={run.chain}
  triggers={run.setup.triggers}
  continuations={run.continuations}
  surprise={run.surprise}
  question={run.setup.question.input}
  title={titleOfChain(run.setup)}
  isClean={isClean(run.chain)}
  onOverrule={(index, explicit) => onChange(withUserLabel(run, index, explicit))}
/>
