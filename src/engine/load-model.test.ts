import { afterAll, beforeEach, expect, it, vi } from 'vitest';
import { loadModel } from './load-model.ts';
import { startMockHub } from './testing/mock-hub.ts';
import { useScratch } from './testing/scratch.ts';

const folderOf = useScratch();
const hub = await startMockHub();

beforeEach(() => {
  hub.mishap = null;
  vi.stubEnv('SECOND_THOUGHT_CACHE', folderOf({}));
});
afterAll(() => hub.close());

it('loads from the hub that it is given, and says what it did to the weights', async () => {
  const [phases, notices] = [new Set(), []];
  const model = await loadModel('tiny/llama', {
    hub: hub.url,
    precision: 'q8',
    onProgress: ({ phase }) => phases.add(phase),
    onNotice: (message) => notices.push(message),
  });
  expect(model.info).toMatchObject({ id: 'tiny/llama', precision: 'q8' });
  expect([...phases]).toEqual(expect.arrayContaining(['downloading', 'starting']));
  expect(notices).toEqual([expect.stringMatching(/now has 8-bit weights/)]);
  await model.dispose();
});

it("does not send the user's token to another hub", async () => {
  vi.stubEnv('HF_TOKEN', 'secret');
  const fetched = vi.spyOn(globalThis, 'fetch');
  await (await loadModel('tiny/llama', { hub: hub.url })).dispose();
  const sent = fetched.mock.calls.map(([, init]) => new Headers(init.headers).get('authorization'));
  expect(new Set(sent)).toEqual(new Set([null]));
  fetched.mockRestore();
});

it('gives up at once when it is aborted, even on a stalled download, and can load later', async () => {
  const stop = new AbortController();
  hub.mishap = 'stall';
  const onProgress = ({ phase }) => phase === 'downloading' && setTimeout(() => stop.abort(), 200);
  const loading = loadModel('tiny/llama', { hub: hub.url, signal: stop.signal, onProgress });
  await expect(loading).rejects.toMatchObject({ code: 'cancelled' });
  hub.mishap = null;
  const model = await loadModel('tiny/llama', { hub: hub.url });
  expect(await model.generate({ prompt: 'Hi', maxTokens: 1 })).toHaveLength(1);
  await model.dispose();
});
