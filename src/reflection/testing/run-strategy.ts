import { writeReply } from '../reply.ts';
import { answerOf } from '../trace.ts';
import { scriptedModel } from './scripted-model.ts';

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
