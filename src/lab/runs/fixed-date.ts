import type { LanguageModel } from '../../engine/model.ts';

// Strategies tell by identity whether the critic is the generator, so a model has one wrapper.
const wrappers = new WeakMap<LanguageModel, LanguageModel>();

function withFixedDate(model: LanguageModel): LanguageModel {
  const wrapper = wrappers.get(model) ?? {
    info: model.info,
    render: (messages, options) => model.render(messages, { ...options, fixedDate: true }),
    tokenize: (text) => model.tokenize(text),
    generate: (...given) => model.generate(...given),
    score: (...given) => model.score(...given),
  };
  wrappers.set(model, wrapper);
  return wrapper;
}

/** Some chat templates print today's date, and a measurement must not depend on its day. */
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
