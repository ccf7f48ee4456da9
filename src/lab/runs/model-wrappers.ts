import type {
  GenerateRequest,
  Generation,
  LanguageModel,
  Prompt,
  Scored,
} from '../../engine/model.ts';

/** A model that uses `overrides` where they are given, and `model` for everything else. */
export function wrapModel(model: LanguageModel, overrides: Partial<LanguageModel>): LanguageModel {
  return {
    info: model.info,
    render: (...args) => model.render(...args),
    tokenize: (text) => model.tokenize(text),
    generate: (...args) => model.generate(...args),
    score: (...args) => model.score(...args),
    ...overrides,
  };
}

// Strategies compare the critic with the generator by identity, so each model gets one wrapper.
const fixedDateModels = new WeakMap<LanguageModel, LanguageModel>();

/** Some chat templates print today's date, and a measurement must not depend on the day it ran. */
export function withFixedDates<
  T extends { generator: LanguageModel; critic?: LanguageModel | null },
>(models: T): T {
  const { generator, critic } = models;
  return {
    ...models,
    generator: withFixedDate(generator),
    critic: critic && withFixedDate(critic),
  };
}

function withFixedDate(model: LanguageModel): LanguageModel {
  const wrapper =
    fixedDateModels.get(model) ??
    wrapModel(model, {
      render: (messages, options) => model.render(messages, { ...options, fixedDate: true }),
    });
  fixedDateModels.set(model, wrapper);
  return wrapper;
}

/** Answers repeated requests from memory, so that arms share their common stages. */
export function withMemoryCache(model: LanguageModel): LanguageModel {
  const generations = new Map<string, Promise<Generation[]>>();
  const scorings = new Map<string, Promise<Scored>>();
  return wrapModel(model, {
    score: (prefix, continuation, signal) =>
      once(scorings, scoringKey(prefix, continuation), () =>
        model.score(prefix, continuation, signal),
      ),
    generate: (request, _onToken, signal) =>
      once(generations, generationKey(request), () => model.generate(request, undefined, signal)),
  });
}

/** Two requests have the same key exactly when they ask for the same output. */
export function generationKey(request: GenerateRequest): string {
  const {
    prompt,
    maxTokens,
    sampling,
    seed = null,
    stop = [],
    stopOnLoop = false,
    n = 1,
  } = request;
  const samplingKey = sampling?.temperature
    ? [sampling.temperature, sampling.topK, sampling.topP, sampling.minP ?? 0, seed]
    : null;
  // The penalty changes which token is likeliest, so it counts for a greedy request too.
  const penalty = sampling?.repetitionPenalty ?? 1;
  return JSON.stringify([prompt, maxTokens, samplingKey, penalty, stop, stopOnLoop, n]);
}

export function scoringKey(prefix: Prompt, continuation: Prompt): string {
  return JSON.stringify([prefix, continuation]);
}

export function once<T>(known: Map<string, T>, key: string, make: () => T): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}
