<!-- @component Off, Auto or Thorough; and by name, any other strategy chosen in the settings. -->
<script lang="ts">
  import { attempt } from '../notices.svelte.ts';
  import Segmented from '../parts/Segmented.svelte';
  import { preferences } from '../preferences.svelte.ts';
  import { hrefOf } from '../shell/router.svelte.ts';
  import { isTestingBlind } from './blind.ts';
  import { EFFORTS } from './effort.ts';

  const { strategy } = $derived(preferences.current);
  /** It stays on offer after the person moves off it, so that they can come back. */
  let other = $state.raw<(typeof EFFORTS)[number]>();
  const options = $derived(other ? [...EFFORTS, other] : EFFORTS);
  const chosen = $derived(options.find(({ id }) => id === strategy));
  const isBlind = $derived(isTestingBlind(preferences.current));

  $effect(() => {
    if (!chosen) void attempt('load the strategies', nameOther());
  });

  async function nameOther(): Promise<void> {
    const { CHOICES } = await import('./choices.ts');
    if (!chosen) other = CHOICES.find(({ id }) => id === strategy);
  }
</script>

<div class={{ crowded: other }}>
  <span class="eyebrow" aria-hidden="true">Reflect</span>
  <Segmented
    label="Reflection"
    {options}
    value={strategy}
    onChange={(id) => preferences.change({ strategy: id })}
  />
  {#if isBlind}
    <a class="truncated" href={hrefOf('insights')}>Blind test</a>
  {/if}
  <span class="hint truncated">
    {isBlind ? 'Half of the replies, by chance, are plain.' : chosen?.description}
  </span>
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 0.6rem;
    min-width: 0;
  }

  .hint {
    color: var(--ink-soft);
    font-size: 0.75rem;
  }

  a {
    font-size: 0.75rem;
  }

  @container (width < 30rem) {
    .hint,
    div:has(a) .eyebrow,
    .crowded .eyebrow {
      display: none;
    }
  }

  @container (width < 19rem) {
    .eyebrow {
      display: none;
    }
  }

  @container (width < 21rem) {
    .crowded :global(label) {
      padding-inline: 0.3rem;
      font-size: 0.75rem;
    }
  }
</style>
