import { choice } from '../../experiments/testing/made-up-run.ts';
import { planProbe, type ProbeRequest } from '../plan.ts';
import type { FinishedProbeItem } from '../probe.ts';
import type { ProbeItem } from '../problem.ts';
import { runProbe } from '../runner.ts';
import { DEFAULT_TRIGGERS } from '../triggers.ts';
import { createRandom, deriveSeed } from '../../../engine/random.ts';
import { scriptedModel } from '../../../reflection/testing/scripted-model.ts';

const SIZES = [135, 360];

/** Every kind of ending, by chance. "Wait" makes a right one likelier. */
function reply({ target, wrong }: ProbeItem, prompt: string, seed: number) {
  const random = createRandom(deriveSeed(seed, prompt));
  const waited = prompt.includes('Wait,');
  const opening = waited && random.int(0, 2) > 0 ? ' I made a mistake. Let me redo it:' : '';
  const endings = [
    ...Array(waited ? 9 : 1).fill(` It is ${target[0]}.`),
    ` It is ${wrong?.answer ?? 9998}.`,
    ' It is 9999.',
    ' Hmm.',
    ' And so on,'.repeat(9),
  ];
  return opening + endings[random.int(0, endings.length - 1)];
}

/** Word problems, put to two scripted models through the real planner and runner. */
export async function scriptedProbe(request: Partial<ProbeRequest> = {}) {
  const probe = planProbe({
    problems: { task: 'word-problems', level: 1 },
    reflection: 'situational',
    mode: 'raw',
    triggers: DEFAULT_TRIGGERS,
    cleanControl: true,
    models: SIZES.map((size) => choice(`test/SmolLM2-${size}M`)),
    critic: null,
    limit: 14,
    maxTokens: 64,
    seed: 0,
    ...request,
  });
  const finished: FinishedProbeItem[] = [];
  await runProbe({
    probe,
    finished: [],
    python: null!,
    save: async (item) => void finished.push(item),
    async loadModels({ id }) {
      const size = SIZES.find((each) => id.includes(String(each)))!;
      const itemIn = (prompt: string) => probe.items.find(({ input }) => prompt.includes(input))!;
      const model = scriptedModel((prompt) => reply(itemIn(prompt), prompt, size), {
        id,
        parameters: size * 1e6,
      });
      return { generator: model, critic: model };
    },
  });
  return { probe, finished, results: finished.map(({ result }) => result) };
}
