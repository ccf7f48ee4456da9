import type { ModelSpec } from '../../engine/spec.ts';
import { preferences } from '../preferences.svelte.ts';
import { device } from './device.svelte.ts';
import { obstacleTo, type Obstacle } from './fit/obstacles.ts';
import { pairThatFits, type Pair } from './fit/pair.ts';
import { onAllowedDevice } from './fit/situation.ts';
import { critic, generator, partnerOf, type ModelSlot } from './slots.svelte.ts';

/** A choice that waits for the person to read what stands in its way. */
export interface Doubted {
  slot: ModelSlot;
  spec: ModelSpec;
  obstacle: Obstacle;
  instead: Pair | null;
}

/** Loads what the person picks, but says first if it does not fit. */
export class Chooser {
  doubted = $state.raw<Doubted | null>(null);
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
    this.doubted = { slot, spec, obstacle, instead: pairThatFits(wanted, slot.role, situation) };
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
    this.doubted = null;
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
