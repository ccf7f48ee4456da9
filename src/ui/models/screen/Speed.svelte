<!-- @component The short form of the benchmark, for the chat's model on this device. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { messageOf } from '../../../engine/fault.ts';
  import { displayName } from '../../../engine/hosts/browser/catalogue.ts';
  import type { ModelInfo } from '../../../engine/model.ts';
  import type { ModelSpec } from '../../../engine/spec.ts';
  import { formatBytes } from '../../../store/bytes.ts';
  import { webLlmToCompare } from '../../../store/models/offers.ts';
  import CopyButton from '../../components/CopyButton.svelte';
  import Meter from '../../components/Meter.svelte';
  import Note from '../../components/Note.svelte';
  import Section from '../../components/Section.svelte';
  import { describeRoute } from '../describe.ts';
  import { device } from '../device.svelte.ts';
  import { generator } from '../slots.svelte.ts';
  import Findings from './speed/Findings.svelte';
  import { asText, type Finding } from './speed/findings.ts';

  let running = $state.raw<AbortController | null>(null);
  let progress = $state.raw({ doing: '', share: 0 });
  let findings = $state.raw<Finding[]>([]);
  let subject = $state('');
  let fault = $state('');
  /** The build that the person agreed to, so that another model's is asked for afresh. */
  let agreedId = $state<string | null>(null);

  const chosen = $derived(generator.state.status === 'ready' ? generator.state : null);
  const offer = $derived(
    chosen && webLlmToCompare(chosen.spec, chosen.model.info.precision, device.situation),
  );
  const help = $derived(
    chosen
      ? `Times ${displayName(chosen.spec.id)} on this device. On a CPU it takes a few minutes; stay on this screen.`
      : 'Choose a model to see how fast this device runs it.',
  );

  onDestroy(() => running?.abort());

  function describeSubject(info: ModelInfo): string {
    const { gpu, threads } = device.situation.profile;
    const processor = info.device === 'webgpu' ? gpu?.name : `threads: ${threads}`;
    return `${displayName(info.id)}; ${describeRoute(info)}; ${processor}.`;
  }

  async function start(spec: ModelSpec, info: ModelInfo): Promise<void> {
    const { signal } = (running = new AbortController());
    [findings, fault, subject] = [[], '', describeSubject(info)];
    progress = { doing: 'Getting ready', share: 0 };
    try {
      const { runSpeedTest } = await import('./speed-test.ts');
      await runSpeedTest({
        spec,
        webLlm: offer?.spec.id === agreedId ? offer.spec : null,
        signal,
        onProgress: (doing, share) => (progress = { doing, share }),
        onFinding: (finding) => (findings = [...findings, finding]),
      });
    } catch (error) {
      fault = `The measurement did not start (${messageOf(error)}). Reload the page.`;
    }
    running = null;
  }

  function toggle(): void {
    if (running) running.abort();
    else if (chosen) void start(chosen.spec, chosen.model.info);
  }
</script>

<Section title="Speed" {help}>
  {#snippet control()}
    <button class="button small" disabled={!running && !chosen} onclick={toggle}>
      {running ? 'Stop measuring' : 'Measure speed'}
    </button>
  {/snippet}

  {#if offer}
    <label>
      <input
        type="checkbox"
        disabled={running !== null}
        bind:checked={
          () => agreedId === offer.spec.id, (agrees) => (agreedId = agrees ? offer.spec.id : null)
        }
      />
      Compare with WebLLM too
      {#if offer.downloadBytes > 0}(downloads about {formatBytes(offer.downloadBytes)}){/if}
    </label>
  {/if}
  {#if findings.length > 0}
    <Findings {findings} />
    <div class="foot">
      <Note>{subject} Medians of three rounds, with their range.</Note>
      <CopyButton
        label="Copy the results"
        text={[subject, navigator.userAgent, ...findings.map(asText)].join('\n')}
      />
    </div>
  {/if}
  {#if running}
    <Meter label="Measuring speed" done={Math.round(100 * progress.share)} total={100} />
    <div role="status"><Note>{progress.doing}…</Note></div>
  {/if}
  {#if fault}<Note mistake>{fault}</Note>{/if}
</Section>

<style>
  label,
  .foot {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    font-size: 0.875rem;
  }

  .foot > :global(p) {
    flex: 1;
  }
</style>
