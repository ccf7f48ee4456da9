// Writes one chat reply as the user's preferences ask, and saves it as it streams.
import { proxy } from 'comlink';
import { displayName } from '../../engine/catalogue.ts';
import { Fault } from '../../engine/fault.ts';
import { spawnOnDemand } from '../../engine/hosts/spawn.ts';
import type { LanguageModel, Message, ModelInfo } from '../../engine/model.ts';
import { freshSeed } from '../../engine/random.ts';
import { drawArm } from '../../lab/insights/blind.ts';
import { createAssistant } from '../../reflection/assistant.ts';
import type { Subject, TrySql } from '../../reflection/checks/check.ts';
import { runChecks } from '../../reflection/checks/index.ts';
import { turnsToLeaveOut, type ReplyLimits } from '../../reflection/context-window.ts';
import { thresholdForBudget, type GatedReply } from '../../reflection/gate/budget.ts';
import {
  borrowedFor,
  MIN_DRAFTS_FOR_FIT,
  type Calibration,
} from '../../reflection/gate/calibration.ts';
import { messagesToRead, type SessionInput } from '../../reflection/session.ts';
import { isThinkingOn, type Think } from '../../reflection/settings.ts';
import type { DraftOptions } from '../../reflection/thinking.ts';
import type { RunPython } from '../../reflection/tools/python.ts';
import type { Finding, Trace } from '../../reflection/trace.ts';
import { db, type ChatMessage } from '../database.ts';
import { saveLearnedMemory } from '../memory/memories.ts';
import { recallFor } from '../memory/recall.ts';
import { calibrationFor, loadUses, recordUse } from '../settings/calibrations.ts';
import type { Preferences } from '../settings/preferences.ts';
import { passagesFor } from '../sources/search.ts';
import { autosave, deleteTraces, saveStage, saveTrace, whileWriting } from '../traces.ts';
import { addMessage, updateMessage } from './conversations.ts';
import { isTestingBlind, THOROUGH } from './effort.ts';
import { chosenText, historyOf, leftOutBefore, reasonToHold, type PastTurn } from './history.ts';
import { planOf, samplingOf } from './strategy-choices.ts';

export interface ChatReplyOptions {
  /** Samples with a new seed. A first reply is greedy. */
  sampled?: boolean;
  /** The reply is a retry after the user's correction, and so takes no part in a blind test. */
  isCorrected?: boolean;
  /** The user has asked for this reply to be checked, whatever their usual effort. */
  isThorough?: boolean;
  /** Tokens that the reply starts with, and the model whose vocabulary they come from. */
  prefix?: Pick<DraftOptions, 'lead' | 'thought'> & { model: ModelInfo };
}

export interface ChatReplyRequest extends ChatReplyOptions {
  /** The id of the new message, which is also that of its trace. */
  replyId: string;
  question: ChatMessage;
  /** The whole branch, down to the question. */
  turns: PastTurn[];
  models: { generator: LanguageModel; critic?: LanguageModel };
  preferences: Preferences;
  /** Whether the reply must pass its checks before any of it is shown. */
  held: boolean;
  /** Stops the reply. It is also aborted from here, if the conversation is deleted meanwhile. */
  controller: AbortController;
  /** Called with the live trace whenever it changes. */
  onProgress(trace: Trace): void;
  /** Called with the finished trace, before that is saved. */
  onFinish(trace: Trace): void;
  /** Reports the failure of `work`, and resolves with whether it succeeded. The reply goes on. */
  attempt(task: string, work: Promise<unknown>): Promise<boolean>;
}

/** Resolves with false if the reply could not be saved. It rejects only before the reply begins. */
export async function writeChatReply(request: ChatReplyRequest): Promise<boolean> {
  const { replyId: id, question, models, held, prefix } = request;
  const model = prefix ? modelOf(prefix.model, models) : models.generator;
  const gate = { calibration: await calibrationOf(model.info), uses: await loadUses(model.info) };
  // Starting the worker now lets it load while the draft is written.
  checksWorker.check({ question: '', answer: '' }).catch(() => {});

  return whileWriting(id, async () => {
    const { conversationId, id: parentId } = question;
    await addMessage({ id, conversationId, parentId, role: 'assistant', text: '', held });
    const trace = await generate(request, model, gate);
    request.onFinish(trace);
    const saved = await save(request, trace, saveTrace(trace));
    // Insights derives whatever is missing when it opens, so a failure here loses nothing.
    void import('../insights/facts.ts').then((facts) => facts.deriveFacts([id])).catch(() => {});
    return saved;
  });
}

async function calibrationOf(info: ModelInfo): Promise<Calibration | null> {
  const calibration = (await calibrationFor(info)) ?? borrowedFor(info);
  // The code that fits is large, and most people never give enough thumbs to need it.
  if ((await db.ratings.count()) < MIN_DRAFTS_FOR_FIT) return calibration;
  const { refitOnThumbs } = await import('./thumb-calibration.ts');
  return refitOnThumbs(info, calibration);
}

/** The model that wrote some tokens. For an escalated answer, that is the critic. */
function modelOf(
  { id, revision }: ModelInfo,
  { generator, critic }: ChatReplyRequest['models'],
): LanguageModel {
  const writer = [generator, critic].find(
    (model) => model?.info.id === id && model.info.revision === revision,
  );
  if (writer) return writer;
  const message = `Only ${displayName(id)} can go on from its own tokens. Choose it as the model first.`;
  throw new Fault('bad-input', message);
}

async function generate(
  request: ChatReplyRequest,
  model: LanguageModel,
  { calibration, uses }: { calibration: Calibration | null; uses: GatedReply[] },
): Promise<Trace> {
  const { preferences, question, sampled, prefix, isCorrected, attempt } = request;
  const blind =
    !prefix && !isCorrected && isTestingBlind(preferences)
      ? { arm: drawArm(), strategy: preferences.strategy }
      : undefined;
  const isPlainArm = blind?.arm === 'plain';
  const effort = isPlainArm ? 'none' : request.isThorough ? THOROUGH.id : preferences.strategy;
  const { strategy, settings, isBudgeted } = planOf({ ...preferences, strategy: effort });
  const usesMemory = preferences.useMemory && !isPlainArm;
  const think = thinkOf(request, model.info);
  const thinker = isThinkingOn(think) ? model.info : undefined;
  const limits = { maxTokens: preferences.maxTokens, thinkTokens: thinker && think.maxTokens };
  const saveStreaming = autosave(
    ({ trace, stage }) => void save(request, trace, saveStage(trace, stage)),
  );

  const opening = import('../shelf/search.ts').then(({ storedShelf }) => storedShelf());
  const assistant = createAssistant({
    model,
    critic: request.models.critic,
    rules: preferences.house,
    criticPrompt: preferences.criticPrompt,
    calibration,
    memory: usesMemory ? (...search) => recallFor(question.conversationId, ...search) : [],
    shelf: (await attempt('open your shelf', opening)) ? await opening : undefined,
    async sources(search) {
      const searching = passagesFor(question.conversationId, search);
      return (await attempt('search your sources', searching)) ? searching : undefined;
    },
    runChecks: checkInWorker,
  });
  const trace = await assistant.reply(historyOf(preferences.systemPrompt, request.turns), {
    strategy,
    think: think.mode,
    thinkTokens: think.maxTokens,
    seed: sampled ? freshSeed() : undefined,
    sampling: sampled || thinker ? samplingOf(preferences, thinker) : undefined,
    signal: request.controller.signal,
    onEvent(event) {
      if (event.type === 'answer') return;
      saveStreaming(event);
      request.onProgress(event.trace);
    },
    app: {
      settings,
      traceId: request.replyId,
      promptId: question.id,
      blind,
      lead: prefix?.lead,
      thought: prefix?.thought,
      thresholdFor: (draft) => thresholdForBudget(settings, draft, uses, calibration),
      fit: (found) => fitToContext(request, model, limits, found),
    },
  }).trace;
  if (isBudgeted) await attempt('keep count of the budget', recordUse(model.info, trace));
  if (usesMemory) await attempt('keep the memory', saveLearnedMemory(trace));
  return trace;
}

/** A reply that branches from a token thinks first if the reply that it branches from did. */
function thinkOf({ preferences, prefix }: ChatReplyRequest, { thinking }: ModelInfo): Think {
  const afterwards = preferences.think === 'off' ? 'off' : 'auto';
  const mode = prefix ? (prefix.thought ? 'on' : afterwards) : preferences.think;
  return { mode: thinking ? mode : 'off', maxTokens: preferences.thinkTokens };
}

/** Keeps as many of the latest turns as fit in the context beside the memories and the passages. */
async function fitToContext(
  { turns, replyId, preferences: { systemPrompt }, attempt }: ChatReplyRequest,
  model: LanguageModel,
  limits: ReplyLimits,
  { memory, sources }: Pick<SessionInput, 'memory' | 'sources'>,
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
    await attempt('save this reply', updateMessage(replyId, { leftOut }));
  }
  return historyOf(systemPrompt, turns.slice(count));
}

/** Once the trace is saved, this copies its answer into the message, where search finds it. */
function save(
  { held, controller, attempt }: ChatReplyRequest,
  trace: Trace,
  savingTrace: Promise<void>,
): Promise<boolean> {
  const isHidden = (held && reasonToHold(trace)) || (trace.blind && !trace.outcome);
  const text = isHidden ? '' : chosenText(trace, null);
  const saving = savingTrace.then(async () => {
    if (await updateMessage(trace.id, { text })) return;
    // The conversation has been deleted, in this tab or another.
    controller.abort();
    await deleteTraces([trace.id]);
  });
  return attempt('save this reply', saving);
}

const checksWorker = spawnOnDemand<{
  check(subject: Subject, trySql?: TrySql, runPython?: RunPython): Promise<Finding[]>;
}>(
  () =>
    new Worker(new URL('../../../workers/checks.worker.ts', import.meta.url), { type: 'module' }),
);

/** Runs the code checks off the main thread, or on it if the worker fails. */
function checkInWorker(subject: Subject): Promise<Finding[]> {
  const { trySql, runPython, ...plain } = subject;
  const sql = trySql && proxy((script: string) => trySql(script));
  const python = runPython && proxy<RunPython>((job) => runPython(job));
  return checksWorker.check(plain, sql, python).catch(() => runChecks(subject));
}
