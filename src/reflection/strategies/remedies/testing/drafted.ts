import { NO_HOUSE_RULES, type HouseRules } from '../../../house-rules.ts';
import { Session } from '../../../session.ts';
import { traceOf, stageOf } from '../../../testing/made-up.ts';
import { scriptedModel, type Script } from '../../../testing/scripted-model.ts';

/** A session whose model has written the first of `script` as its draft. */
export async function drafted(question: string, script: Script[], house: Partial<HouseRules> = {}) {
  const model = scriptedModel(() => script[model.prompts.length - 1] ?? script[0]);
  const messages = [{ role: 'user' as const, content: question }];
  const trace = traceOf([stageOf('draft', [])], { stages: [] });
  const session = new Session(trace, {
    messages,
    generator: model,
    house: { ...NO_HOUSE_RULES, ...house },
  });
  const draft = await session.generate({
    stage: 'draft',
    parent: null,
    model,
    messages,
    template: '',
  });
  return { session, draft, model, trace };
}
