import { expect, it } from 'vitest';
import { differs, pairStages, ReplaySession } from '../../reflection/replay.ts';
import { scriptedModel } from '../../reflection/testing/scripted-model.ts';
import { scriptedProbe } from '../probes/testing/scripted-probe.ts';
import { plan, runInto } from '../experiments/testing/scripted-run.ts';
import { replayChain, replayItem } from './replay.ts';

function toolsFor(cut, script) {
  const openSession = (trace, input) => new ReplaySession(trace, input, cut);
  return { generator: scriptedModel(script), openSession };
}

it('asks an experiment’s item as its scorer did', async () => {
  const [experiment, finished] = [await plan(), []];
  await runInto(finished, experiment, scriptedModel(['6', '7']));
  const cut = { original: finished[0].traces[1], from: 's2' };
  const tools = toolsFor(cut, ['8']);
  const { stages } = await replayItem(cut, experiment, tools, null);
  expect(stages.map(({ text }) => text)).toEqual(['6', '8']);
  expect(tools.generator.prompts).toEqual([cut.original.stages[1].input]);
});

it.each(['situational', 'self'])('goes on from each chain of a %s probe', async (reflection) => {
  const { probe, finished } = await scriptedProbe({ reflection, limit: 4 });
  const traces = finished.flatMap(({ traces }) => traces).filter(({ stages }) => stages.length > 2);
  expect(traces.length).toBeGreaterThan(1);
  for (const original of traces) {
    const last = original.stages.at(-1);
    const cut = { original, from: last.id };
    const tools = toolsFor(cut, [' Something else.']);
    const trace = await replayChain(cut, probe, tools, null);
    expect(tools.generator.prompts).toEqual([last.input]);
    expect(pairStages(original, trace).filter(differs)).toMatchObject([{ original: last }]);
  }
});
