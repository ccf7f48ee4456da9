import { describe, expect, it } from 'vitest';
import { checkUnsupported } from '../checks/unsupported.ts';
import { runStrategy } from '../testing/run-strategy.ts';
import { scriptedModel } from '../testing/scripted-model.ts';
import { retrieve } from './search.ts';

const passages = [
  'The Selm lighthouse was built in 1874 by Dr. Orla Venn. It stands 31 metres tall and has 1,200 steps.',
  'Ferries leave the north quay twelve times a day. Dogs travel free, and bicycles cost 4.50 euros.',
  'The museum shows nets, charts and a whale skeleton. It closes on Mondays.',
].map((text, at) => ({ file: 'guide.pdf', page: at + 1, text }));
const index = passages.map((passage) => ({ passage }));
const question = 'When was the lighthouse built?';

describe('the search', () => {
  const pagesFor = async (turns, { info = {}, ...rest } = {}) => {
    const messages = [turns].flat().map((content) => ({ role: 'user', content }));
    const model = scriptedModel([], info);
    const found = await retrieve({ index, messages, model, maxTokens: 10, ...rest });
    return found?.passages.map(({ page }) => page);
  };

  it.each([
    ['When does a ferry leave?', [2]],
    ['What has 1200 of them?', [1]],
    [['What does the museum show?', 'And why?'], [3]],
    ['Summarise this document.', [1, 2, 3]],
    ['Summarise the part on ferries.', [2]],
    ['Thanks!', undefined],
  ])('finds for %j the pages %j', async (turns, pages) => {
    expect(await pagesFor(turns)).toEqual(pages);
  });

  it('finds by meaning what shares no word', async () => {
    const embed = async (texts) =>
      texts.map((text) => new Float32Array(/puppy|Dogs/.test(text) ? [1, 0] : [0, 1]));
    expect(await pagesFor('Is a ticket needed for my puppy?', { embedder: { embed } })).toEqual([
      2,
    ]);
  });

  it('gives no more than leaves room for the answer', async () => {
    const info = { contextLength: 560 };
    expect(await pagesFor('Summarise this.', { info })).toEqual([1, 2]);
  });
});

describe('the check', () => {
  const flagged = (answer, asked = question) =>
    checkUnsupported({ question: asked, answer, passages }).map(({ start, end }) =>
      answer.slice(start, end),
    );

  it.each([
    'According to the text, the lighthouse was built in **1874**.',
    '1874.',
    '1. Dr. Venn built it.\n2. It has 1200 steps, and is about 30 metres tall.',
    'There are 12 ferries a day. A bicycle costs €4.5. Let me know if you need more!',
    'The text does not mention a keeper.',
    'It says: “the Selm lighthouse was built … by Dr. Orla Venn”.',
    'The captain of the ferry is unknown.',
    '```js\nconst Year = 1999;\n```',
  ])('passes %j', (answer) => expect(flagged(answer)).toEqual([]));

  it.each([
    ['The lighthouse was built in 1891 by Tomas Reed.', ['Tomas Reed', '1891']],
    ['It was built around 1880.', ['1880']],
    [
      'It was built in 1874. Storms wrecked its lantern twice.',
      ['Storms wrecked its lantern twice.'],
    ],
    ['It says: "Dogs leave the north quay free."', ['It says: "Dogs leave the north quay free."']],
    ['On Mondays.', ['On Mondays.']],
    ['It was built in 1891, but the text does not say why.', ['1891']],
    ['It was built in 1891, and its cost is not known.', ['1891']],
  ])('marks in %j what no passage says', (answer, marks) => expect(flagged(answer)).toEqual(marks));

  it('lets a calculation and a poem go beyond the sources, but not their numbers', () => {
    const asked = 'How much do 2 bicycles cost?';
    expect(flagged('Together they come to 2 * 4.50 = 9 euros.', asked)).toEqual([]);
    expect(flagged('Proud it gleams, since 1901.', 'Write a poem about it.')).toEqual(['1901']);
  });
});

describe('a reply with sources', () => {
  const [wrong, right] = [1891, 1874].map((year) => `The lighthouse was built in ${year}.`);
  const sources = { passages, searched: 3, byMeaning: false };
  const run = (strategy, script, parameters = 2e9) =>
    runStrategy(strategy, script, { question, sources, info: { parameters } });

  it.each(['auto', 'verify', 'escalate'])(
    'is revised with the findings under %s',
    async (strategy) => {
      const { trace, answer, prompts } = await run(strategy, [wrong, right]);
      expect(answer).toBe(right);
      expect(prompts[0]).toContain(passages[0].text);
      expect(prompts[1]).toContain('The number “1891” is not in the passages.');
      expect(trace.findings).toMatchObject([{ check: 'unsupported', stageId: 's1' }]);
      const [{ stageId, passage, quote }] = trace.sources.citations;
      expect([stageId, passages[passage].text.slice(quote.start, quote.end)]).toEqual([
        trace.answerId,
        'The Selm lighthouse was built in 1874 by Dr. Orla Venn.',
      ]);
    },
  );

  it.each([
    ['The lighthouse was built in 1902.', false],
    ['I apologise for the mistake.', false],
    ['The museum closes on Mondays.', false],
    ['The text does not say.', true],
  ])('takes the revision %j: %j', async (revision, isTaken) => {
    const { answer, prompts } = await run('auto', [wrong, revision]);
    expect([answer, prompts.length]).toEqual([isTaken ? revision : wrong, 2]);
  });

  it('has a small model quote, without showing it the draft', async () => {
    const quote = 'The Selm lighthouse was built in 1874.';
    const { answer, prompts } = await run('auto', [wrong, `${quote}" And more.`], 1e8);
    expect(answer).toBe(`The text says: "${quote}"`);
    expect(prompts[1]).not.toContain(wrong);
  });

  it('takes no quotation that the model made up from the right words', async () => {
    const { answer } = await run('auto', [wrong, 'The lighthouse was built in 31."'], 1e8);
    expect(answer).toBe(wrong);
  });

  it('keeps a supported draft from a revision that is not', async () => {
    expect(await run('rounds', [right, wrong])).toMatchObject({ kind: 'offered', answer: right });
  });

  it.each([
    [wrong, 6, true],
    [wrong, 0, false],
    [right, 6, false],
  ])('calls %j at %i bits a guess: %j', async (text, bits, unfounded) => {
    const { trace } = await run('auto', () => ({ text, bits }));
    expect(trace.sources.unfounded).toBe(unfounded);
  });
});
