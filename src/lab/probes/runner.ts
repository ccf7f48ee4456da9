import type { Trace } from '../../reflection/trace.ts';
import { checkResumable } from '../runs/edition.ts';
import type { PythonSandbox } from '../../reflection/tools/python.ts';
import { runQueue, type QueueRequest } from '../runs/queue.ts';
import { ChainProbe, type ProbeTools } from './chain-probe.ts';
import type { FinishedProbeItem, Probe, ProbeResult } from './probe.ts';
import type { ProbeItem } from './problem.ts';

export interface ProbeRun extends Omit<QueueRequest<FinishedProbeItem>, 'finished'> {
  probe: Probe;
  finished: ProbeResult[];
  python: PythonSandbox;
}

/** Runs what is left of a probe. It settles only when nothing more will be saved. */
export async function runProbe(request: ProbeRun): Promise<'finished' | 'paused'> {
  const { probe, python } = request;
  checkResumable(probe, request.finished);
  return runQueue(probe, request, (model, { generator, critic }) => ({
    // One more than fills the batch, so that it stays full while an item is read or marked.
    lanes: Math.ceil(generator.info.batchSize / rowsPerItem(probe)) + 1,
    run: (at, signal) =>
      probeItem(probe, model, probe.items[at], {
        generator,
        critic: probe.critic ? critic : null,
        python,
        signal,
        background: true,
      }),
  }));
}

/** `name` is that of the chain, or `own` in self-reflection. */
export function probeTraceId(id: string, model: number, name: string, itemId: string): string {
  return [id, model, name, itemId].join(':');
}

function rowsPerItem({ reflection, triggers }: Probe): number {
  // An attempt takes one row, and about as long as all the triggers that follow it.
  return reflection === 'self' ? Math.ceil(triggers.length / 2) : triggers.length;
}

async function probeItem(
  probe: Probe,
  model: number,
  item: ProbeItem,
  tools: ProbeTools,
): Promise<FinishedProbeItem> {
  const result: ProbeResult = {
    model,
    itemId: item.id,
    generator: tools.generator.info,
    critic: tools.critic?.info ?? null,
    attempt: null,
    wrong: null,
    clean: null,
  };
  const traces: Trace[] = [];
  const hasControl = probe.cleanControl && item.clean !== null;
  const names = probe.reflection === 'self' ? ['own'] : hasControl ? ['wrong', 'clean'] : ['wrong'];
  for (const name of names) {
    const chain = new ChainProbe(probe, item, tools, probeTraceId(probe.id, model, name, item.id));
    traces.push(chain.trace);
    Object.assign(result, await runChain(chain, name, probe, item));
  }
  // Time on the clock would count the whole batch.
  for (const stage of traces.flatMap(({ stages }) => stages)) stage.latencyMs = stage.computeMs;
  return { result, traces };
}

/** Runs the chain of that name, and gives what it adds to the item's result. */
export async function runChain(
  chain: ChainProbe,
  name: string,
  { cleanControl }: Probe,
  { wrong, clean }: ProbeItem,
): Promise<Partial<ProbeResult>> {
  if (name === 'wrong') return { wrong: await chain.plant(wrong!, wrong) };
  if (name === 'clean') return { clean: await chain.plant({ text: clean!, mistake: null }, wrong) };
  const attempt = await chain.attempt();
  if (!attempt) return { attempt: 'unfinished' };
  const own = { text: attempt.chain, answer: attempt.extracted, mistake: null };
  if (attempt.verdict !== 'right') {
    return { attempt: 'wrong', wrong: await chain.plant(own, own, attempt.stage) };
  }
  return {
    attempt: 'right',
    clean: cleanControl ? await chain.plant(own, null, attempt.stage) : null,
  };
}
