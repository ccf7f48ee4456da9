<!-- @component The top bar's button, which shows the chat's model and opens the model dialog. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { displayName } from '../../engine/catalogue.ts';
  import { layout } from '../shell/navigation.svelte.ts';
  import { generator } from './slots.svelte.ts';

  /** On a phone, a button beside a page's title hides the model's name to save space. */
  let { isBesideTitle }: { isBesideTitle: boolean } = $props();

  const state = $derived(generator.state);
  const name = $derived(state.spec ? displayName(state.spec.id) : 'Choose a model');
  const detail = $derived.by(() => {
    if (state.status === 'ready' && state.model.info.server) return 'server';
    if (state.status === 'ready') return state.model.info.device === 'webgpu' ? 'GPU' : 'CPU';
    if (state.status === 'absent') return state.isBegun ? 'paused' : 'not here';
    if (state.status !== 'loading') return state.status === 'failed' ? 'failed' : '';
    const { done, total } = state.progress;
    return total > 0 ? `${Math.floor((100 * done) / total)}%` : 'loading';
  });
</script>

<button
  class={['button small', state.status, { beside: isBesideTitle }]}
  aria-haspopup="dialog"
  onclick={() => (layout.dialog = 'models')}
>
  <span class="dot"></span>
  <span class="visually-hidden">Model:</span>
  <span class="truncated name">{name}</span>
  {#if detail}<span class="detail muted numeric">{detail}</span>{/if}
  <ChevronDown size={14} />
</button>
<span class="visually-hidden" role="status">
  {state.status === 'ready' ? `${name} is ready.` : ''}
</span>

<style>
  button.button.small {
    max-width: min(18rem, 52vw);
    border-radius: 1rem;

    :global(svg) {
      flex: none;
    }
  }

  @media (max-width: 30rem) {
    /* The name is shrunk and not hidden, so that screen readers still read it. */
    .beside:not(.empty) .name {
      position: absolute;
      width: 1px;
      opacity: 0;
    }
  }

  .restoring {
    visibility: hidden;
  }

  .dot {
    flex: none;
    width: 0.45rem;
    height: 0.45rem;
    border-radius: 50%;
    background: var(--line-strong);

    .ready & {
      background: var(--revision);
    }

    .failed & {
      background: var(--danger);
    }

    .loading & {
      animation: pulse 0.8s steps(4) infinite alternate;
    }
  }

  .detail {
    font-weight: 400;
    white-space: nowrap;
  }

  @keyframes pulse {
    to {
      opacity: 0.2;
    }
  }
</style>
