<!-- @component The program behind an answer, which the user can change and run again. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { messageOf } from '../../../engine/fault.ts';
  import { localTime } from '../../../reflection/tools/python.ts';
  import type { Stage } from '../../../reflection/trace.ts';
  import GrowingText from '../GrowingText.svelte';
  import './trace.css';

  let { output }: { output: Stage } = $props();

  let code = $derived(output.input);
  let result = $derived({ text: output.text, hasFailed: output.endReason === 'failed' });
  let isRunning = $state(false);

  async function run(): Promise<void> {
    if (isRunning) return;
    isRunning = true;
    try {
      const { runPython } = await import('../../../reflection/checks/check-answer.ts');
      const ran = await runPython({ code, now: localTime(new Date()) });
      result =
        'value' in ran
          ? { text: ran.value || 'It printed nothing.', hasFailed: false }
          : { text: ran.message, hasFailed: true };
    } catch (error) {
      result = { text: messageOf(error), hasFailed: true };
    } finally {
      isRunning = false;
    }
  }
</script>

<div class="vstack">
  <div class="stage-box code">
    <GrowingText
      bind:value={code}
      aria-label="Python program"
      dir="ltr"
      spellcheck="false"
      autocapitalize="off"
    />
  </div>
  <div class="hstack">
    <button class="button small" aria-disabled={isRunning} onclick={run}>
      <Play size={14} /> Run
    </button>
    <output class={['verbatim grow text-sm', { failed: result.hasFailed }]} aria-label="Result">
      {isRunning ? 'Running…' : result.text}
    </output>
  </div>
  <p class="caption">
    It runs on this device, with no network and no files. Your changes leave the answer as it is.
  </p>
</div>

<style>
  .code {
    &:focus-within {
      outline: 2px solid var(--focus);
    }

    :global(textarea) {
      font-family: var(--mono);

      @media (pointer: fine) {
        font-size: 0.8125rem;
      }
    }
  }

  output {
    max-height: 12rem;
    overflow: auto;
    font-family: var(--mono);
  }

  .failed {
    color: var(--danger);
  }

  p {
    margin: 0;
  }
</style>
