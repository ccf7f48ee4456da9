import type { ModelSpec } from '../../engine/spec.ts';
import { obstacleTo, onAllowedDevice, type Obstacle } from '../../store/models/fit.ts';
import { findPairThatFits, type Pair } from '../../store/models/offers.ts';
import { preferences } from '../preferences.svelte.ts';
import { layout } from '../shell/navigation.svelte.ts';
import { device } from './device.svelte.ts';
import { critic, generator, partnerOf, type ModelSlot } from './slots.svelte.ts';

/** A choice that has an obstacle, and waits for the person to confirm or change it. */
export interface PendingChoice {
  slot: ModelSlot;
  spec: ModelSpec;
  obstacle: Obstacle;
  instead: Pair | null;
}

/** Loads the model that the person chooses, or warns first if it does not fit. */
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
    setModel(slot, spec);
    this.finish();
  }

  loadPair(pair: Pair): void {
    setModel(critic, pair.critic);
    setModel(generator, pair.generator);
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
    // A model whose files run only on a GPU fails to load, and alternatives are then offered.
    void slot.reload(onAllowedDevice(state.spec, device.situation.profile));
  }
}

function setModel(slot: ModelSlot, spec: ModelSpec | null): void {
  if (spec) void slot.load(spec);
  else slot.clear();
}

/** Returns a badge for each role in which the chat uses a matching model. It is reactive. */
export function rolesOf(matches: (spec: ModelSpec) => boolean): string[] {
  return [generator, critic].flatMap(({ role, state }) => {
    if ((state.status !== 'ready' && state.status !== 'loading') || !matches(state.spec)) return [];
    if (state.status === 'loading') return 'Loading';
    return role === 'critic' ? 'The critic' : 'In use';
  });
}

let openedFiles: File[] = [];

/** Tells a GGUF file by its name. Ollama names its GGUF files by their hashes. */
export function isModelFile({ name }: File): boolean {
  return /\.gguf$|^sha256-[0-9a-f]{64}$/i.test(name);
}

/** Opens the chat's model dialog, which copies these files and then loads them. */
export function openModelFiles(files: File[]): void {
  openedFiles = files;
  layout.dialog = 'models';
}

export function takeModelFiles(): File[] {
  return openedFiles.splice(0);
}
