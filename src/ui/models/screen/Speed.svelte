<!-- @component Runs a short benchmark of the chat's model on this device. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { displayName, listingOfId } from '../../../engine/catalogue.ts';
  import { messageOf } from '../../../engine/fault.ts';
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
  import { pool } from '../shared-pool.ts';
  import { generator } from '../slots.svelte.ts';
  import type { Finding } from '../../../store/models/speed-test.ts';

  let running = $state.raw<AbortController | null>(null);
  let progress = $state.raw({ doing: '', share: 0 });
  let findings = $state.raw<Finding[]>([]);
  let subject = $state('');
  let fault = $state('');
  /** The WebLLM build that the person agreed to download. Another model's build needs a new agreement. */
  let agreedId = $state<string | null>(null);

  // The test times our own engines, and a server's speed is its own affair.
  const chosen = $derived(
    generator.state.status === 'ready' && !generator.state.model.info.server
      ? generator.state
      : null,
  );
  const offer = $derived(
    chosen && webLlmToCompare(chosen.spec, chosen.model.info.precision, device.situation),
  );
  const help = $derived(
    chosen
      ? `Times ${displayName(chosen.spec.id)} on this device. On a CPU it takes a few minutes; stay on this screen.`
      : generator.state.spec?.device === 'server'
        ? 'A model on a server cannot be timed here.'
        : 'Choose a model to see how fast this device runs it.',
  );

  onDestroy(() => running?.abort());

  /** The results are for sharing, so they name no file or repository of the person's own. */
  function publicName(info: ModelInfo): string {
    const millions = Math.ceil(info.parameters / 1e6).toLocaleString('en');
    return listingOfId(info.id)
      ? displayName(info.id)
      : `A model of ${millions} million parameters`;
  }

  function describeSubject(info: ModelInfo): string {
    const { gpu, threads } = device.situation.profile;
    const processor = info.device === 'webgpu' ? gpu?.name : `threads: ${threads}`;
    return `${publicName(info)}; ${describeRoute(info)}; ${processor}.`;
  }

  async function start(spec: ModelSpec, info: ModelInfo): Promise<void> {
    const { signal } = (running = new AbortController());
    [findings, fault, subject] = [[], '', describeSubject(info)];
    progress = { doing: 'Getting ready', share: 0 };
    try {
      const { runSpeedTest } = await import('../../../store/models/speed-test.ts');
      await runSpeedTest({
        pool,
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

  function asText({ label, result, detail }: Finding): string {
    // A fault's message may name the model or a file.
    return `${label}: ${result ? `${result.median} (${result.range}). ${detail}` : 'not measured.'}`;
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
    <label class="hstack text-md">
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
    <dl class="surface divided text-md break-words">
      {#each findings as { label, result, detail } (label)}
        <div>
          <dt class="muted">{label}</dt>
          <dd>
            <p class="numeric">
              {#if result}
                <strong>{result.median}</strong> <span class="muted text-sm">({result.range})</span>
              {:else}
                Not measured
              {/if}
            </p>
            <span class="muted text-sm">{detail}</span>
          </dd>
        </div>
      {/each}
    </dl>
    <div class="hstack spread">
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
  dl,
  dd,
  p {
    margin: 0;
  }

  dl > div {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1rem;
    padding: 0.55rem 0.9rem;
  }

  dt {
    flex: 0 0 11rem;
  }

  dd {
    flex: 1 1 16rem;
  }
</style>
