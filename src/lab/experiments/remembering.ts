import type {
  GenerateRequest,
  Generation,
  LanguageModel,
  Prompt,
  Scored,
} from '../../engine/model.ts';

/** Equal for two requests just when they ask for the same output. */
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
  const draw = sampling?.temperature
    ? [sampling.temperature, sampling.topK, sampling.topP, sampling.minP ?? 0, seed]
    : null;
  // The penalty changes which token is likeliest, so it counts for a greedy request too.
  const penalty = sampling?.repetitionPenalty ?? 1;
  return JSON.stringify([prompt, maxTokens, draw, penalty, stop, stopOnLoop, n]);
}

export function scoringKey(prefix: Prompt, continuation: Prompt): string {
  return JSON.stringify([prefix, continuation]);
}

/** A model that answers a repeated request from memory, so that arms share their common stages. */
export function remembering(model: LanguageModel): LanguageModel {
  const generations = new Map<string, Promise<Generation[]>>();
  const scorings = new Map<string, Promise<Scored>>();
  return {
    info: model.info,
    render: (messages, options) => model.render(messages, options),
    tokenize: (text) => model.tokenize(text),
    score: (prefix, continuation, signal) =>
      once(scorings, scoringKey(prefix, continuation), () =>
        model.score(prefix, continuation, signal),
      ),
    generate: (request, _onToken, signal) =>
      once(generations, generationKey(request), () => model.generate(request, undefined, signal)),
  };
}

export function once<T>(known: Map<string, T>, key: string, make: () => T): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}
