import { writeReply } from '../reply.ts';
import { Session } from '../session.ts';
import { NO_HOUSE_RULES, type HouseRules } from '../settings.ts';
import { answerOf } from '../trace.ts';
import { stageOf, traceOf } from './made-up.ts';
import { scriptedModel, type Script } from './scripted-model.ts';

/** One reply from a scripted model. `info` describes the model; the rest joins the request. */
export async function runStrategy(
  strategy,
  script,
  { info = {}, question = 'How many of the 9?', ...request } = {},
) {
  const generator = scriptedModel(script, info);
  const messages = [{ role: 'user', content: question }];
  const trace = await writeReply({ strategy, generator, messages, ...request });
  const kinds = trace.stages.map(({ stage }) => stage).join(' ');
  return { trace, kinds, answer: answerOf(trace), prompts: generator.prompts, ...trace.outcome };
}

/** A session whose model has written the first of `script` as its draft. */
export async function drafted(question: string, script: Script[], house: Partial<HouseRules> = {}) {
  const model = scriptedModel(() => script[model.prompts.length - 1] ?? script[0]);
  const trace = traceOf([stageOf('draft', [])], { stages: [] });
  const session = new Session(trace, {
    messages: [{ role: 'user', content: question }],
    generator: model,
    house: { ...NO_HOUSE_RULES, ...house },
  });
  return { session, draft: await session.writeDraft(), model, trace };
}
