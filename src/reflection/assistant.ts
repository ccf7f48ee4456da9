import { requireFeature } from '../engine/external/openai/reference.ts';
import { GREEDY, type LanguageModel, type Message, type Sampling } from '../engine/model.ts';
import {
  AssistantSchema,
  MessagesSchema,
  parseRules,
  ReplySchema,
  validate,
  type AssistantOptions,
  type ReplyOptions,
} from './assistant-options.ts';
import { runPython, trySql } from './checks/check-answer.ts';
import { withCustomChecks } from './checks/custom.ts';
import { runChecks } from './checks/index.ts';
import { streamReply, type Reply } from './reply-stream.ts';
import { writeReply } from './reply.ts';
import { documentsOf, embedderOrDefault, recallOf, searchOf } from './retrieval/lookup.ts';
import type { TraceEvent } from './session.ts';
import {
  DEFAULT_SETTINGS,
  DEFAULT_THINK,
  isThinkingOn,
  thinkingSampling,
  type ReflectionSettings,
} from './settings.ts';
import type { Trace } from './trace.ts';

export interface Assistant {
  readonly model: LanguageModel;
  /** Answers a conversation that ends with the user's turn. Replies may overlap, and then share batches. */
  reply(messages: readonly Message[], options?: ReplyOptions): Reply;
}

/** An assistant keeps no conversation, and does not own its models: dispose of them yourself. */
export function createAssistant(options: AssistantOptions): Assistant {
  validate(AssistantSchema, 'options', options);
  const { model, critic, sources = [], memory = [], checks = [], embedder } = options;
  requireFeature(model.info, 'logprobs');
  const getEmbedder = embedderOrDefault(embedder);
  const searchSources =
    typeof sources === 'function' ? sources : searchOf(documentsOf(sources), getEmbedder);
  const searchMemory = typeof memory === 'function' ? memory : recallOf(memory, getEmbedder);
  const shared = {
    generator: model,
    critic,
    shelf: options.shelf,
    house: parseRules(options.rules),
    calibration: options.calibration,
    criticPrompt: options.criticPrompt,
    runChecks: withCustomChecks(options.runChecks ?? runChecks, checks),
    trySql,
    runPython,
  };

  async function answer(
    conversation: readonly Message[],
    request: ReplyOptions,
    onEvent: (event: TraceEvent) => void,
    abandoned: AbortSignal,
  ): Promise<Trace> {
    validate(MessagesSchema, 'messages', conversation);
    validate(ReplySchema, 'options', request);
    const signal = AbortSignal.any([abandoned, ...(request.signal ? [request.signal] : [])]);
    const messages = conversation.map(({ role, content }) => ({ role, content }));
    const { strategy = 'auto', seed, stop, app: { fit, evaluation, ...app } = {} } = request;
    const settings = { ...DEFAULT_SETTINGS, ...app.settings, ...settingsIn(request) };
    const think = {
      mode: request.think ?? DEFAULT_THINK.mode,
      maxTokens: request.thinkTokens ?? DEFAULT_THINK.maxTokens,
    };
    const thinkTokens = isThinkingOn(think) ? think.maxTokens : undefined;

    const found: Parameters<NonNullable<typeof fit>>[0] = {};
    try {
      found.memory = await searchMemory(messages, signal);
      const { maxTokens } = settings;
      found.sources = await searchSources({ messages, model, maxTokens, thinkTokens, signal });
    } catch (error) {
      // A reply that is stopped during its search still gets a trace that says so.
      if (!signal.aborted) throw error;
    }

    return writeReply({
      ...shared,
      ...app,
      ...found,
      ...evaluation,
      isLimitFixed: evaluation !== undefined,
      // An experiment's questions are in its plan.
      keepsMessages: evaluation === undefined,
      messages: (await fit?.(found)) ?? messages,
      sampling: samplingOf(request, model, isThinkingOn(think)),
      ...{ strategy, settings, think, seed, stop, signal, onEvent },
    });
  }

  return {
    model,
    reply: (messages, request = {}) =>
      streamReply((...rest) => answer(messages, request, ...rest), {
        isDraftFinal: request?.strategy === 'none',
        stop: request?.stop,
        onEvent: request?.onEvent,
      }),
  };
}

function settingsIn(request: ReplyOptions): Partial<ReflectionSettings> {
  // `signal` aborts a reply here, and in the settings it names what the gate goes by.
  const isSetting = (name: string): boolean => name in DEFAULT_SETTINGS && name !== 'signal';
  return Object.fromEntries(definedIn(request).filter(([name]) => isSetting(name)));
}

/** Undefined leaves the choice to the strategy. */
function samplingOf(
  { sampling }: ReplyOptions,
  { info }: LanguageModel,
  isThinking: boolean,
): Sampling | undefined {
  if (!sampling) return undefined;
  const given = Object.fromEntries(definedIn(sampling));
  return isThinking ? thinkingSampling(info, given) : { ...GREEDY, ...given };
}

function definedIn(options: object): [string, unknown][] {
  return Object.entries(options).filter(([, value]) => value !== undefined);
}
