import type { CDPSession, Page } from '@playwright/test';
import { on, type EventEmitter } from 'node:events';
import { App } from '../../e2e/support/app.ts';
import type { TinyApp } from '../../e2e/support/tiny-hub.ts';
import { tinyModel } from '../../src/engine/testing/tiny-model.ts';
import { useStandIn } from './stand-in.ts';
import { ask, visit, type Figures } from './visit.ts';

/** By the first of these turns, code is compiled and every list and window is full. */
const SAMPLED_TURNS = [50, 200];
const MB = 1e6;

/** One long chat of 200-token answers from the stand-in. */
export function measureOneChat(url: string): Promise<Figures> {
  return visit(
    url,
    (page) => converse(page, 'tiny/llama', 512, Infinity),
    (context) => useStandIn(context, { length: 200, perSecond: 10_000, burst: 50 }),
  );
}

/** A new chat for every turn, in the real engine, with keys so large that they soon fill its cache. */
export function measureManyChats({ url, hub }: TinyApp): Promise<Figures> {
  const config = { num_hidden_layers: 24, num_attention_heads: 8, num_key_value_heads: 8 };
  hub.repositories['tiny/wide-keys'] = tinyModel({ config: { ...config, head_dim: 128 } });
  return visit(url, (page) => converse(page, 'tiny/wide-keys', 48, 1));
}

/** One long chat in the real engine, whose cache must hold the whole of it. */
export function measureEngine({ url, hub }: TinyApp): Promise<Figures> {
  hub.repositories['tiny/long-window'] = tinyModel({ config: { max_position_embeddings: 16_384 } });
  return visit(url, (page) => converse(page, 'tiny/long-window', 4, Infinity));
}

async function converse(
  page: Page,
  model: string,
  longestAnswer: number,
  turnsInChat: number,
): Promise<Figures> {
  const app = new App(page);
  await app.start(model, longestAnswer);
  await app.reflect('Off');
  const session = await page.context().newCDPSession(page);
  const figures: Figures = {};
  for (let turn = 1; turn <= SAMPLED_TURNS.at(-1)!; turn++) {
    await ask(page, `Why ${turn}?`);
    if (SAMPLED_TURNS.includes(turn)) {
      await page.waitForTimeout(500);
      for (const [name, value] of Object.entries(await sample(session))) {
        figures[`${name}At${turn}`] = value;
      }
    }
    if (turn % turnsInChat > 0) continue;
    await page.evaluate(() => (location.hash = '#/chat'));
    await page.waitForFunction(() => document.querySelector('#examples') !== null);
  }
  return Object.fromEntries(Object.entries(figures).sort(([a], [b]) => a[0].localeCompare(b[0])));
}

async function sample(session: CDPSession): Promise<Figures> {
  // The second collection takes the nodes that the first one's objects held.
  for (let pass = 0; pass < 2; pass++) await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  const { nodes, jsEventListeners } = await session.send('Memory.getDOMCounters');
  const page = { heapMb: usedSize / MB, nodes, listeners: jsEventListeners };
  return { ...page, ...(await sampleWorker(session)) };
}

async function sampleWorker(session: CDPSession): Promise<Figures> {
  const { targetInfos } = await session.send('Target.getTargets');
  const { targetId } = targetInfos.find(({ url }) => url.includes('model.worker'))!;
  const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
  // Playwright has no session of its own for a worker, so calls go by way of the page's.
  const heard = on(session as unknown as EventEmitter, 'Target.receivedMessageFromTarget');
  const call = async <T>(method: string, params = {}): Promise<T> => {
    const message = JSON.stringify({ id: 1, method, params });
    await session.send('Target.sendMessageToTarget', { sessionId, message });
    for (;;) {
      // The worker's events come the same way, and have no id.
      const { id, result, error } = JSON.parse((await heard.next()).value[0].message);
      if (error) throw new Error(`${method}: ${error.message}`);
      if (id) return result;
    }
  };
  type Handle = { objectId: string; value: number };

  await call('Runtime.enable');
  await call('HeapProfiler.collectGarbage');
  const heap = await call<{ usedSize: number; backingStorageSize: number }>('Runtime.getHeapUsage');
  const expression = 'WebAssembly.Memory.prototype';
  const prototype = await call<{ result: Handle }>('Runtime.evaluate', { expression });
  const { objects } = await call<{ objects: Handle }>('Runtime.queryObjects', {
    prototypeObjectId: prototype.result.objectId,
  });
  const wasm = await call<{ result: Handle }>('Runtime.callFunctionOn', {
    objectId: objects.objectId,
    functionDeclaration: 'function () { return this.reduce((n, m) => n + m.buffer.byteLength, 0) }',
  });
  await session.send('Target.detachFromTarget', { sessionId });
  await heard.return?.();
  return {
    workerHeapMb: heap.usedSize / MB,
    workerBuffersMb: heap.backingStorageSize / MB,
    workerWasmMb: wasm.result.value / MB,
  };
}
