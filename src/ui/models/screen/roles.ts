import type { ModelSpec } from '../../../engine/spec.ts';
import { critic, generator } from '../slots.svelte.ts';

/** What the chat uses the matching models for, as badges. Reactive. */
export function rolesOf(matches: (spec: ModelSpec) => boolean): string[] {
  return [generator, critic].flatMap(({ role, state }) => {
    if ((state.status !== 'ready' && state.status !== 'loading') || !matches(state.spec)) return [];
    if (state.status === 'loading') return 'Loading';
    return role === 'critic' ? 'The critic' : 'In use';
  });
}
