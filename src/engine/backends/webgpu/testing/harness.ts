import { expect } from 'chai';
import type { Choice } from '../../../runtime/sampler.ts';
import { openDevice } from '../adapter.ts';

/** An adapter gives one device, so each check asks for its own. */
export type FindAdapter = () => Promise<GPUAdapter>;

export type Cost = Record<'submits' | 'uploads' | 'bindGroups' | 'bytesRead', number>;

export interface WatchedDevice {
  device: GPUDevice;
  /** The buffers that have not been destroyed. */
  buffers: Set<GPUBuffer>;
  costOf(work: () => Promise<unknown>): Promise<Cost>;
}

/**
 * A device with WebGPU's default limits and features, or with all of its adapter's. It may claim a
 * lower limit on buffers than it has.
 */
export async function openWatched(
  findAdapter: FindAdapter,
  { maxBytes = 0, hasEverything = false } = {},
): Promise<WatchedDevice> {
  const adapter = await findAdapter();
  const device = await (hasEverything ? openDevice(adapter) : adapter.requestDevice());
  const fresh = (): Cost => ({ submits: 0, uploads: 0, bindGroups: 0, bytesRead: 0 });
  let cost = fresh();
  const buffers = new Set<GPUBuffer>();
  watch(device.queue, 'submit', (_, [list]) => (cost.submits += (list as unknown[]).length));
  watch(device.queue, 'writeBuffer', () => cost.uploads++);
  watch(device, 'createBindGroup', () => cost.bindGroups++);
  watch(device, 'createBuffer', (made) => {
    const buffer = made as GPUBuffer;
    buffers.add(buffer);
    watch(buffer, 'destroy', () => buffers.delete(buffer));
    watch(buffer, 'mapAsync', (_, [, , size]) => (cost.bytesRead += size as number));
  });
  if (maxBytes) {
    const limits = Object.create(null);
    for (const name in device.limits) limits[name] = Reflect.get(device.limits, name);
    Object.defineProperty(device, 'limits', { value: { ...limits, maxBufferSize: maxBytes } });
  }
  const costOf = async (work: () => Promise<unknown>): Promise<Cost> => {
    cost = fresh();
    await work();
    return { ...cost };
  };
  return { device, buffers, costOf };
}

export function watch(
  owner: object,
  method: string,
  note: (made: unknown, given: unknown[]) => void,
): void {
  const original = Reflect.get(owner, method).bind(owner);
  const value = (...given: unknown[]): unknown => {
    const made = original(...given);
    note(made, given);
    return made;
  };
  Object.defineProperty(owner, method, { value, configurable: true });
}

/** Without `comparesIds`, near ties may fall either way. */
export function expectAlike(
  found: Choice,
  expected: Choice,
  tolerance: number,
  label: string,
  comparesIds = true,
): void {
  const idsOf = ({ id, alternatives }: Choice): number[] => [
    id,
    ...alternatives.map((other) => other.id),
  ];
  const numbersOf = ({ entropyBits, logprob, alternatives, hiddenStates }: Choice): number[] => [
    entropyBits,
    logprob,
    ...alternatives.map((other) => other.logprob),
    ...(hiddenStates ?? []).flatMap((state) => [...state]),
  ];
  if (comparesIds) expect(idsOf(found), label).to.eql(idsOf(expected));
  const [numbers, wanted] = [found, expected].map(numbersOf);
  expect(numbers.length, label).to.equal(wanted.length);
  const wrong = wanted.findIndex(
    (number, at) =>
      !Object.is(numbers[at], number) && !(Math.abs(numbers[at] - number) <= tolerance),
  );
  expect(wrong, `${label}: ${numbers[wrong]} is not ${wanted[wrong]}`).to.equal(-1);
}
