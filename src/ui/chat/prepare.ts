import { drawArm } from '../../lab/insights/blind.ts';
import { displayName } from '../../models/catalogue.ts';
import { Fault } from '../../engine/fault.ts';
import { followBudget } from '../../reflection/gate/budget.ts';
import type { LanguageModel, ModelInfo, Token } from '../../engine/model.ts';
import { freshSeed } from '../../engine/random.ts';
import { reply, type ReplyRequest } from '../../reflection/reply.ts';
import { Session } from '../../reflection/session.ts';
import type { Trace } from '../../reflection/trace.ts';
import { calibrationFor } from '../../store/calibrations.ts';
import { loadUses, recordUse } from '../../store/gate-use.ts';
import { keepLearned } from '../../store/memories.ts';
import type { Preferences } from '../../store/preferences.ts';
import { recallFor } from '../memory/recall-for.ts';
import { attempt } from '../notices.svelte.ts';
import { passagesFor } from '../sources/passages-for.ts';
import { isTestingBlind } from './blind.ts';
import { checkAside, prepareChecks } from './checks.ts';
import { planOf } from './choices.ts';

export interface RunOptions {
  /** Samples with a new seed, where a first reply is greedy. */
  sampled?: boolean;
  /** A new try after the person's note, which a blind test leaves alone. */
  isCorrected?: boolean;
  /** Tokens that the draft starts with, and the model whose vocabulary they come from. */
  lead?: { tokens: Token[]; model: ModelInfo };
}

type Models = Pick<ReplyRequest, 'generator' | 'critic'>;
type Occasion = Pick<ReplyRequest, 'messages' | 'traceId' | 'promptId' | 'signal' | 'onEvent'>;

/** Readies a reply as the person's settings ask. What can be refused is refused before it begins. */
export async function prepareReply(
  models: Models,
  preferences: Preferences,
  { sampled, lead, isCorrected }: RunOptions,
): Promise<(occasion: Occasion) => Promise<Trace>> {
  const generator = lead ? writerOf(lead.model, models) : models.generator;
  const blind =
    !lead && !isCorrected && isTestingBlind(preferences)
      ? { arm: drawArm(), strategy: preferences.strategy }
      : undefined;
  const asked = blind?.arm === 'plain' ? { ...preferences, strategy: 'none' } : preferences;
  const { strategy, settings, isBudgeted } = planOf(asked);
  const { house, temperature, topK, topP } = preferences;
  const calibration = await calibrationFor(generator.info);
  const uses = await loadUses(generator.info);
  prepareChecks();
  const usesMemory = preferences.useMemory && blind?.arm !== 'plain';
  return async (occasion) => {
    const request: ReplyRequest = {
      ...occasion,
      blind,
      ...(sampled && { seed: freshSeed(), sampling: { temperature, topK, topP } }),
      generator,
      critic: models.critic,
      strategy,
      settings,
      lead: lead?.tokens,
      house,
      criticPrompt: preferences.criticPrompt,
      openSession: (trace, input) =>
        new Session(Object.assign(trace, { messages: occasion.messages }), input),
      calibration,
      thresholdFor: (draft) => followBudget(settings, draft, uses, calibration),
      trySql,
      memory: usesMemory ? await recallFor(occasion.messages, occasion.signal) : undefined,
      runChecks: checkAside,
      sources: await passagesFor(occasion.promptId, {
        ...occasion,
        model: generator,
        maxTokens: preferences.maxTokens,
      }),
    };
    const trace = await reply(request);
    if (isBudgeted) await attempt('keep count of the budget', recordUse(generator.info, trace));
    if (usesMemory) await attempt('keep the lesson', keepLearned(trace));
    return trace;
  };
}

/** The model that wrote some tokens. For an escalated answer, that is the critic. */
function writerOf({ id, revision }: ModelInfo, { generator, critic }: Models): LanguageModel {
  const writer = [generator, critic].find(
    (model) => model?.info.id === id && model.info.revision === revision,
  );
  if (writer) return writer;
  const message = `Only ${displayName(id)} can go on from its own tokens. Choose it as the model first.`;
  throw new Fault('bad-input', message);
}

/** Most replies hold no SQL, so the sandbox lives only as long as one script takes. */
export async function trySql(script: string): Promise<string | null> {
  const [{ trySqlIn }, { createSqlSandbox }] = await Promise.all([
    import('../../lab/try-sql.ts'),
    import('../experiments/sql-sandbox.ts'),
  ]);
  const sandbox = createSqlSandbox();
  return trySqlIn(sandbox)(script).finally(() => sandbox.close());
}
