import type { Generation, LanguageModel } from '../../reflection/model.ts';

/** A model that answers a repeated request from memory, so that arms share their common stages. */
export function remembering(model: LanguageModel): LanguageModel {
  const answers = new Map<string, Promise<Generation[]>>();
  return {
    info: model.info,
    render: (messages, options) => model.render(messages, options),
    tokenize: (text) => model.tokenize(text),
    score: (prefix, continuation, signal) => model.score(prefix, continuation, signal),
    generate(request, _onToken, signal) {
      const isGreedy = !request.sampling?.temperature;
      const key = JSON.stringify({ ...request, seed: isGreedy ? null : request.seed });
      if (!answers.has(key)) answers.set(key, model.generate(request, undefined, signal));
      return answers.get(key)!;
    },
  };
}
