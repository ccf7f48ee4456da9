import type { PythonSandbox } from '../python.ts';
import { runQueue, type QueueRequest } from '../queue.ts';
import { ChainProbe, type ProbeTools } from './chain-probe.ts';
import type { FinishedProbeItem, Probe, ProbeResult } from './probe.ts';
import type { ProbeItem } from './problem.ts';

export interface ProbeRun extends Omit<QueueRequest<FinishedProbeItem>, 'finished'> {
  probe: Probe;
  finished: ProbeResult[];
  python: PythonSandbox;
}

/** Runs what is left of a probe. It settles only when nothing more will be saved. */
export function runProbe(request: ProbeRun): Promise<'finished' | 'paused'> {
  const { probe, python } = request;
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
  const begun: ChainProbe[] = [];
  const begin = (name: string): ChainProbe => {
    begun.push(new ChainProbe(probe, item, tools, probeTraceId(probe.id, model, name, item.id)));
    return begun.at(-1)!;
  };

  if (probe.reflection === 'self') {
    const own = begin('own');
    const attempt = await own.attempt();
    result.attempt = !attempt ? 'unfinished' : attempt.verdict === 'right' ? 'right' : 'wrong';
    if (attempt) {
      const chain = { text: attempt.chain, answer: attempt.extracted, mistake: null };
      if (result.attempt === 'wrong') result.wrong = await own.plant(chain, chain, attempt.stage);
      else if (probe.cleanControl) result.clean = await own.plant(chain, null, attempt.stage);
    }
  } else {
    result.wrong = await begin('wrong').plant(item.wrong!, item.wrong);
    if (probe.cleanControl && item.clean !== null) {
      result.clean = await begin('clean').plant({ text: item.clean, mistake: null }, item.wrong);
    }
  }

  const traces = begun.map(({ trace }) => trace);
  // Time on the clock would count the whole batch.
  for (const stage of traces.flatMap(({ stages }) => stages)) stage.latencyMs = stage.computeMs;
  return { result, traces };
}
