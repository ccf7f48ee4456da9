<!-- @component A run, live or recorded, in the view that every probe uses. -->
<script lang="ts">
  import ChainView from '../chain/ChainView.svelte';
  import { titleOfChain } from '../../../lab/probes/playground/problems.ts';
  import { overruled, type HandRun } from '../../../lab/probes/playground/run.ts';
  import { isClean } from '../../../lab/probes/playground/setup.ts';

  let { run, onChange }: { run: HandRun; onChange: (run: HandRun) => void } = $props();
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
  onOverrule={(index, explicit) => onChange(overruled(run, index, explicit))}
/>
