import { expect, it } from 'vitest';
import { openDevice } from './adapter.ts';

it('makes a fault of a GPU error that no one captured, after which logits may be nonsense', async () => {
  const device = Object.assign(new EventTarget(), { lost: new Promise(() => {}) });
  const adapter = { info: {}, features: new Set(), limits: {}, requestDevice: async () => device };
  const faults = [];
  await openDevice(adapter, (fault) => faults.push(fault));

  const error = { message: 'Out of memory\n - While calling CreateBuffer' };
  device.dispatchEvent(Object.assign(new Event('uncapturederror'), { error }));
  expect(faults).toMatchObject([
    { code: 'engine-died', message: expect.stringContaining('The GPU failed (Out of memory).') },
  ]);
});
