import { describe, expect, test } from 'vitest';
import { createAssistant } from './assistant.ts';
import { runStrategy } from './testing/run-strategy.ts';
import { scriptedModel } from './testing/scripted-model.ts';

const QUESTION = 'What is the capital of Peru?';

/** A calibration under which a draft with no entropy is right with this probability. */
function calibrationOf(probability, more = {}) {
  const weights = { bias: Math.log((1 - probability) / probability) };
  const kind = { weights, labelled: true, drafts: 100, scores: [0.1, 9], faulty: 0 };
  return {
    format: 1,
    model: 'test/scripted',
    precision: 'f32',
    source: '',
    kinds: { fact: kind },
    ...more,
  };
}

async function confidenceOf(script, request = {}, strategy = 'auto') {
  const settings = { threshold: 20, ...request.settings };
  const { trace } = await runStrategy(strategy, [script].flat(), {
    question: QUESTION,
    ...request,
    settings,
  });
  return trace.confidence;
}

describe('the label', () => {
  test.each([
    [0.99, 'likely'],
    [0.81, 'likely'],
    [0.79, 'unsure'],
    [0.39, 'guess'],
  ])(
    'of a draft that is right with probability %s is %s, and never checked',
    async (chance, level) => {
      const confidence = await confidenceOf('It is Lima.', { calibration: calibrationOf(chance) });
      expect(confidence.level).toBe(level);
      expect(confidence.probability).toBeCloseTo(chance);
    },
  );

  test('does not follow the budget, which only decides whether the reply is left unchecked', async () => {
    const calibration = calibrationOf(0.2, { reviewHelps: false });
    const spared = await confidenceOf('It is Lima.', { calibration });
    const script = ['It is Lima.', 'It is Lima.', 'It is Lima.'];
    const pressed = await confidenceOf(script, { calibration, settings: { threshold: 0 } });
    expect(spared).toMatchObject({ level: 'guess', isUnchecked: true });
    expect(pressed).toEqual({ ...spared, isUnchecked: false });
  });

  test('has no probability, and is not likely, for a model with no calibration', async () => {
    expect(await confidenceOf('It is Lima.')).toMatchObject({ level: 'unsure', probability: null });
  });

  test('has no probability for an explanation, which the gate was not fitted on', async () => {
    const answer = 'Light scatters. Blue scatters most. That is what you see.';
    const request = { question: 'Why is the sky blue?', calibration: calibrationOf(0.9) };
    expect(await confidenceOf(answer, request)).toMatchObject({
      level: 'unsure',
      probability: null,
    });
  });

  test('is a guess while a fault of content remains', async () => {
    const request = { question: 'What is 2 + 2?', calibration: calibrationOf(0.9) };
    expect((await confidenceOf('2 + 2 = 5', request, 'none')).level).toBe('guess');
  });

  test.each([
    ['Write a poem about rain.', 'Rain falls.'],
    ['Who will win tomorrow?', "I'm sorry, but I cannot predict the future."],
  ])('is absent after "%s"', async (question, answer) => {
    expect(await confidenceOf(answer, { question })).toMatchObject({
      level: null,
      probability: null,
    });
  });
});

test('a doubtful name after the opening sentence is marked, and the answer is then not likely', async () => {
  const text = 'It is Lima. It lies by the sea. It was founded by Quiroz.';
  const generator = scriptedModel([text]);
  const { generate } = generator;
  generator.generate = async (...given) => {
    const results = await generate(...given);
    for (const token of results[0].tokens) if ('Qy'.includes(token.text)) token.entropyBits = 4;
    return results;
  };
  const { doubtful, level } = await confidenceOf([], {
    generator,
    calibration: calibrationOf(0.9),
  });
  expect(doubtful.map(({ start, end }) => text.slice(start, end))).toEqual([
    'It was founded by Quiroz.',
  ]);
  expect(level).toBe('unsure');
});

describe('the caution', () => {
  const ask = (content, answer, options = {}) =>
    createAssistant({ model: scriptedModel(() => answer), embedder: null }).reply(
      [{ role: 'user', content }],
      { threshold: 20, ...options },
    );

  test.each([
    ['how much ibuprofen for a toddler', 'Give 100 mg.', /doctor or a pharmacist/],
    ['Wie viel Paracetamol pro Tag?', 'Höchstens 4000 mg.', /doctor or a pharmacist/],
    ['can my landlord keep the deposit', 'Not without cause.', /lawyer/],
    ['should I invest in bitcoin', 'Only a little.', /adviser/],
  ])('comes first after "%s"', async (content, text, whom) => {
    const reply = ask(content, text);
    let streamed = '';
    for await (const event of reply) if (event.type === 'answer') streamed += event.text;
    const { answer, confidence } = await reply;
    expect(confidence.caution).toMatch(whom);
    expect(answer).toBe(`${confidence.caution}\n\n${text}`);
    expect(streamed).toBe(answer);
  });

  test.each([
    ['Write a poem about my landlord.', 'He knocks.'],
    ['how much milk goes in pancakes', 'Use 300 ml.'],
    ['What is a mortgage?', 'A loan on a house.'],
  ])('is absent after "%s"', async (content, text) => {
    expect((await ask(content, text)).confidence.caution).toBeUndefined();
  });

  test('stays out of an answer whose form is fixed, and of the plain model’s', async () => {
    const json = await ask('Give the dose of aspirin. Reply only in JSON.', '{"dose": "300 mg"}');
    const plain = await ask('dose of aspirin?', 'Take 300 mg.', { strategy: 'none' });
    expect([json.answer, plain.answer]).toEqual(['{"dose": "300 mg"}', 'Take 300 mg.']);
    expect([json, plain].every(({ confidence }) => confidence.caution)).toBe(true);
  });
});
