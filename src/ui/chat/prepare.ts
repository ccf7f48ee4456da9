import { displayName } from '../../engine/catalogue.ts';
import { Fault } from '../../engine/fault.ts';
import type { LanguageModel, Message, ModelInfo } from '../../engine/model.ts';
import { freshSeed } from '../../engine/random.ts';
import { drawArm } from '../../lab/insights/blind.ts';
import type { ReplyOptions } from '../../reflection/assistant-options.ts';
import { createAssistant } from '../../reflection/assistant.ts';
import { turnsToLeaveOut, type ReplyLimits } from '../../reflection/context-window.ts';
import { thresholdForBudget } from '../../reflection/gate/budget.ts';
import { messagesToRead, type SessionInput } from '../../reflection/session.ts';
import type { Think } from '../../reflection/settings.ts';
import { isThinkingOn, type DraftOptions } from '../../reflection/thinking.ts';
import type { Trace } from '../../reflection/trace.ts';
import { updateMessage } from '../../store/chat/conversations.ts';
import { isTestingBlind } from '../../store/chat/effort.ts';
import { historyOf, leftOutBefore, type PastTurn } from '../../store/chat/history.ts';
import { planOf, samplingOf } from '../../store/chat/strategy-choices.ts';
import { saveLearnedMemory } from '../../store/memory/memories.ts';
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
  picked?: Pick<DraftOptions, 'lead' | 'thought'> & { model: ModelInfo };
}

interface Models {
  generator: LanguageModel;
  critic?: LanguageModel;
}

interface Occasion extends Pick<ReplyOptions, 'signal' | 'onEvent'> {
  traceId: string;
  promptId: string;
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
  return async ({ turns, traceId, promptId, signal, onEvent }) => {
    const assistant = createAssistant({
      model: generator,
      critic: models.critic,
      rules: house,
      criticPrompt: preferences.criticPrompt,
      calibration,
      memory: usesMemory ? recallFor : [],
      sources: (search) =>
        passagesFor(promptId, search, (error) => reportFailure('search your sources', error)),
      runChecks: checkAside,
    });
    const trace = await assistant.reply(historyOf(systemPrompt, turns), {
      strategy,
      think: think.mode,
      thinkTokens: think.maxTokens,
      seed: sampled ? freshSeed() : undefined,
      sampling: sampled || thinker ? samplingOf(preferences, thinker) : undefined,
      signal,
      onEvent,
      app: {
        settings,
        traceId,
        promptId,
        blind,
        lead: picked?.lead,
        thought: picked?.thought,
        thresholdFor: (draft) => thresholdForBudget(settings, draft, uses, calibration),
        fit: (found) =>
          fitToWindow(found, { model: generator, limits, systemPrompt, turns, traceId }),
      },
    }).trace;
    if (isBudgeted) await attempt('keep count of the budget', recordUse(generator.info, trace));
    if (usesMemory) await attempt('keep the lesson', saveLearnedMemory(trace));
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

interface Fitting extends Pick<Occasion, 'turns' | 'traceId'> {
  model: LanguageModel;
  limits: ReplyLimits;
  systemPrompt: string;
}

/** As many of the latest turns as fit beside the memories and the passages. */
async function fitToWindow(
  { memory, sources }: Pick<SessionInput, 'memory' | 'sources'>,
  { model, limits, systemPrompt, turns, traceId }: Fitting,
): Promise<Message[]> {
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
  return historyOf(systemPrompt, turns.slice(count));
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
