import { Fault } from '../../engine/fault.ts';
import { displayName } from '../../engine/hosts/browser/catalogue.ts';
import type { LanguageModel, Message, ModelInfo } from '../../engine/model.ts';
import { freshSeed } from '../../engine/random.ts';
import { drawArm } from '../../lab/insights/blind.ts';
import { turnsToLeaveOut, type ReplyLimits } from '../../reflection/context-window.ts';
import { followBudget } from '../../reflection/gate/budget.ts';
import { reply, type ReplyRequest } from '../../reflection/reply.ts';
import { messagesToRead, Session } from '../../reflection/session.ts';
import type { Think } from '../../reflection/settings.ts';
import { isThinkingOn, type Start } from '../../reflection/thinking.ts';
import type { Trace } from '../../reflection/trace.ts';
import { updateMessage } from '../../store/chat/conversations.ts';
import { isTestingBlind } from '../../store/chat/effort.ts';
import { historyOf, leftOutBefore, type PastTurn } from '../../store/chat/history.ts';
import { planOf, samplingOf } from '../../store/chat/strategy-choices.ts';
import { keepLearned } from '../../store/memory/memories.ts';
import { recallFor } from '../../store/memory/recall.ts';
import { calibrationFor, loadUses, recordUse } from '../../store/settings/calibrations.ts';
import type { Preferences } from '../../store/settings/preferences.ts';
import { passagesFor } from '../../store/sources/search.ts';
import { attempt, reportFailure } from '../notices.svelte.ts';
import { checkAside, prepareChecks } from './checks.ts';

export interface RunOptions {
  /** Samples with a new seed, where a first reply is greedy. */
  sampled?: boolean;
  /** A new try after the person's note, which a blind test leaves alone. */
  isCorrected?: boolean;
  /** Tokens that the reply starts with, and the model whose vocabulary they come from. */
  picked?: Pick<Start, 'lead' | 'thought'> & { model: ModelInfo };
}

type Models = Pick<ReplyRequest, 'generator' | 'critic'>;
type Reading = Pick<ReplyRequest, 'messages' | 'memory' | 'sources'>;

interface Occasion extends Pick<ReplyRequest, 'promptId' | 'signal' | 'onEvent'> {
  traceId: string;
  /** The whole branch, down to the question. */
  turns: PastTurn[];
}

/** Readies a reply as the person's settings ask. What can be refused is refused before it begins. */
export async function prepareReply(
  models: Models,
  preferences: Preferences,
  { sampled, picked, isCorrected }: RunOptions,
): Promise<(occasion: Occasion) => Promise<Trace>> {
  const generator = picked ? writerOf(picked.model, models) : models.generator;
  const blind =
    !picked && !isCorrected && isTestingBlind(preferences)
      ? { arm: drawArm(), strategy: preferences.strategy }
      : undefined;
  const asked = blind?.arm === 'plain' ? { ...preferences, strategy: 'none' } : preferences;
  const { strategy, settings, isBudgeted } = planOf(asked);
  const { house, systemPrompt, maxTokens } = preferences;
  const think = thinkOf(preferences, generator.info, picked);
  const thinker = isThinkingOn(think) ? generator.info : undefined;
  const limits = { maxTokens, thinkTokens: thinker && think.maxTokens };
  const calibration = await calibrationFor(generator.info);
  const uses = await loadUses(generator.info);
  prepareChecks();
  const usesMemory = preferences.useMemory && blind?.arm !== 'plain';
  return async (occasion) => {
    const { turns, ...given } = occasion;
    const reading = await readingFor(occasion, {
      model: generator,
      limits,
      systemPrompt,
      usesMemory,
    });
    const request: ReplyRequest = {
      ...given,
      ...reading,
      blind,
      think,
      ...(sampled && { seed: freshSeed() }),
      ...((sampled || thinker) && { sampling: samplingOf(preferences, thinker) }),
      generator,
      critic: models.critic,
      strategy,
      settings,
      lead: picked?.lead,
      thought: picked?.thought,
      house,
      criticPrompt: preferences.criticPrompt,
      openSession: (trace, input) =>
        new Session(Object.assign(trace, { messages: reading.messages }), input),
      calibration,
      thresholdFor: (draft) => followBudget(settings, draft, uses, calibration),
      trySql,
      runChecks: checkAside,
    };
    const trace = await reply(request);
    if (isBudgeted) await attempt('keep count of the budget', recordUse(generator.info, trace));
    if (usesMemory) await attempt('keep the lesson', keepLearned(trace));
    return trace;
  };
}

/** A reply that goes on from a picked token thinks if the reply that it was picked from did. */
function thinkOf(
  { think, thinkTokens }: Preferences,
  { thinking }: ModelInfo,
  picked: RunOptions['picked'],
): Think {
  const mode = picked ? (picked.thought ? 'on' : 'off') : think;
  return { mode: thinking ? mode : 'off', maxTokens: thinkTokens };
}

interface Reader {
  model: LanguageModel;
  limits: ReplyLimits;
  systemPrompt: string;
  usesMemory: boolean;
}

/** What the model is given: lessons, passages, and as many of the latest turns as fit beside them. */
async function readingFor(
  { turns, traceId, promptId, signal }: Occasion,
  { model, limits, systemPrompt, usesMemory }: Reader,
): Promise<Reading> {
  const whole = historyOf(systemPrompt, turns);
  const memory = usesMemory ? await recallFor(whole, signal) : undefined;
  const sources = await passagesFor(promptId, { messages: whole, model, signal, ...limits }, (error) =>
    reportFailure('search your sources', error),
  );
  const promptOf = (kept: readonly Message[]): Message[] =>
    messagesToRead({ messages: historyOf(systemPrompt, kept), memory, sources });
  const { contextLength } = model.info;
  const before = leftOutBefore(turns, contextLength);
  // A model that cannot render or count fails the reply too, where the fault is shown and kept.
  const count = await turnsToLeaveOut({ model, limits, turns, leftOut: before, promptOf }).catch(
    () => before,
  );
  if (count > 0) {
    const leftOut = { messages: count, contextLength };
    await attempt('save this reply', updateMessage(traceId, { leftOut }));
  }
  return { messages: historyOf(systemPrompt, turns.slice(count)), memory, sources };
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
    import('../../reflection/tools/try-sql.ts'),
    import('../experiments/sql-sandbox.ts'),
  ]);
  const sandbox = createSqlSandbox();
  return trySqlIn(sandbox)(script).finally(() => sandbox.close());
}
