import type { ModelSpec } from '../../engine/spec.ts';
import { obstacleTo, onAllowedDevice, type Obstacle } from '../../store/models/fit.ts';
import { findPairThatFits, type Pair } from '../../store/models/offers.ts';
import { preferences } from '../preferences.svelte.ts';
import { device } from './device.svelte.ts';
import { critic, generator, partnerOf, type ModelSlot } from './slots.svelte.ts';

/** A choice that waits for the person to read what stands in its way. */
export interface PendingChoice {
  slot: ModelSlot;
  spec: ModelSpec;
  obstacle: Obstacle;
  instead: Pair | null;
}

/** Loads what the person picks, but says first if it does not fit. */
export class Chooser {
  pending = $state.raw<PendingChoice | null>(null);
  private readonly onChosen: () => void;

  constructor(onChosen = (): void => {}) {
    this.onChosen = onChosen;
  }

  choose(slot: ModelSlot, spec: ModelSpec): void {
    const [{ situation }, partner] = [device, partnerOf(slot)];
    const obstacle = obstacleTo(spec, situation, partner);
    if (!obstacle) return this.load(slot, spec);
    const wanted =
      slot === critic && partner
        ? { generator: partner, critic: spec }
        : { generator: spec, critic: partner };
    this.pending = {
      slot,
      spec,
      obstacle,
      instead: findPairThatFits(wanted, slot.role, situation),
    };
  }

  load(slot: ModelSlot, spec: ModelSpec | null): void {
    fill(slot, spec);
    this.finish();
  }

  loadPair(pair: Pair): void {
    fill(critic, pair.critic);
    fill(generator, pair.generator);
    this.finish();
  }

  private finish(): void {
    this.pending = null;
    this.onChosen();
  }
}

export function allowGpu(useGpu: boolean): void {
  preferences.change({ useGpu });
  moveToAllowedDevice();
}

/** Turning the GPU off also takes the chat's models off it. */
export function moveToAllowedDevice(): void {
  const { useGpu } = preferences.current;
  for (const slot of [generator, critic]) {
    const { state } = slot;
    if (state.spec?.device !== 'webgpu' || state.status === 'absent') continue;
    const wasRefused = state.status === 'failed' && state.fault.code === 'unsupported-model';
    if (useGpu ? !wasRefused : state.status === 'failed') continue;
    // One whose files serve only a GPU is refused, with the ways on.
    void slot.loadAfresh(onAllowedDevice(state.spec, device.situation.profile));
  }
}

function fill(slot: ModelSlot, spec: ModelSpec | null): void {
  if (spec) void slot.load(spec);
  else slot.clear();
}

/** What the chat uses the matching models for, as badges. Reactive. */
export function rolesOf(matches: (spec: ModelSpec) => boolean): string[] {
  return [generator, critic].flatMap(({ role, state }) => {
    if ((state.status !== 'ready' && state.status !== 'loading') || !matches(state.spec)) return [];
    if (state.status === 'loading') return 'Loading';
    return role === 'critic' ? 'The critic' : 'In use';
  });
}
