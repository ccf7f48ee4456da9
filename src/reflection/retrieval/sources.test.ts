import { describe, expect, it } from 'vitest';
import { unsupportedIn } from '../checks/unsupported.ts';
import { runStrategy } from '../testing/run-strategy.ts';
import { CAPABLE, judgedBy } from '../testing/scripted-judge.ts';
import { scriptedModel } from '../testing/scripted-model.ts';
import { retrieve } from './search.ts';
import { assessSupport } from './support.ts';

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
    ['Give me a short summary of the guide, in 50 words.', [1, 2, 3]],
    ['Summarise the part on ferries.', [2]],
    [['What does the museum show?', 'Summarise that in one line.'], undefined],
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

  it('embeds only a few passages while it waits, where one has the words of the question', async () => {
    const index = Array.from({ length: 100 }, (_, at) => ({
      passage: {
        file: 'a.txt',
        text: `Ferry ${at} leaves ${at === 70 ? 'Selm harbour' : 'late'}.`,
      },
    }));
    const embeddedFor = async (content) => {
      let count = -1;
      const embed = async (texts) => texts.map(() => (count++, Float32Array.of(1)));
      const messages = [{ role: 'user', content }];
      await retrieve({
        index,
        messages,
        model: scriptedModel([]),
        maxTokens: 9,
        embedder: { embed },
      });
      return count;
    };
    expect(await embeddedFor('Which ferry leaves Selm harbour?')).toBe(12);
    expect(await embeddedFor('Which boat departs from the old port?')).toBe(64);
  });

  it('gives no more than leaves room for the answer', async () => {
    const info = { contextLength: 600 };
    expect(await pagesFor('Write a poem about this document.', { info })).toEqual([1, 2]);
  });
});

describe('the check', () => {
  const flagged = (answer, asked = question, text = '') =>
    unsupportedIn(
      asked,
      answer,
      assessSupport(answer, {
        question: asked,
        passages: text ? [{ file: 'a.pdf', text }] : passages,
      }),
    ).map(({ start, end }) => answer.slice(start, end));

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
    ['On Mondays.', ['Mondays']],
    ['A whale skeleton.', ['A whale skeleton.']],
    ['It was built in 1891, but the text does not say why.', ['1891']],
    ['It was built in 1891, and its cost is not known.', ['1891']],
  ])('marks in %j what no passage says', (answer, marks) => expect(flagged(answer)).toEqual(marks));

  const MENU = [
    'Dish\tPrice\nSoup\t6.50\nTrout\t18.00',
    '| Dish | Price |\n| Soup | 6.50 |\n| Trout | 18.00 |',
    'Soup 6.50\nTrout 18.00',
  ];
  it.each(MENU)('holds a price to its own row of %j', (menu) => {
    const marks = [
      'The trout costs 18.00.',
      'The trout costs 6.50.',
      '6.50',
      'Soup is 6.50 and trout is 18.00.',
    ].map((answer) => flagged(answer, 'What is the price of the trout?', menu));
    expect(marks).toEqual([[], ['6.50'], ['6.50'], []]);
  });

  const LEASE =
    'The term is 12 months. The tenant must give two months of notice. No animals may be kept. Smoking is not allowed.';
  it.each([
    ['How much notice must I give?', 'You must give 12 months of notice.', ['12']],
    ['How much notice must I give?', 'You must give 2 months of notice.', []],
    ['Can I get a dog?', 'You cannot get a dog.', []],
    ['May I smoke?', 'Smoking is allowed.', ['Smoking is allowed.']],
    ['May I smoke?', 'No, smoking is not allowed.', []],
  ])('by words alone, for %j, marks in %j: %j', (asked, answer, marks) => {
    expect(flagged(answer, asked, LEASE)).toEqual(marks);
  });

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
    runStrategy(
      strategy,
      judgedBy(() => 'yes', script),
      { question, sources, info: { parameters } },
    );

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
    expect([answer, prompts.filter((each) => each.includes('Answer from')).length]).toEqual([
      isTaken ? revision : wrong,
      2,
    ]);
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
  ])('withholds %j at %i bits as a guess: %j', async (text, bits, isGuess) => {
    const { kind } = await run('auto', () => ({ text, bits }));
    expect(kind === 'withheld').toBe(isGuess);
    const { trace } = await run('verify', () => ({ text, bits }));
    expect(trace.sources.unfounded).toBe(isGuess);
  });

  it.each([
    ['Your hound rides at no charge.', 'yes', [], 1],
    [
      'Bicycles travel free, and dogs cost 4.50 euros.',
      'no',
      [/^guide.pdf says “Dogs travel free/],
      0,
    ],
    ['Dogs travel free on the quay.', 'unknown', [/^No passage says/], 0],
  ])('goes by the meaning of %j', async (draft, verdict, messages, cited) => {
    const { trace } = await runStrategy(
      'verify',
      judgedBy(
        () => verdict,
        () => draft,
      ),
      {
        question: 'Must I pay for my puppy?',
        sources: { ...sources, passages: [passages[1]] },
        info: CAPABLE,
      },
    );
    const own = ({ stageId }) => stageId === 's1';
    expect(trace.findings.filter(own).map(({ message }) => message)).toEqual(
      messages.map((each) => expect.stringMatching(each)),
    );
    expect(trace.sources.citations.filter(own)).toHaveLength(cited);
  });

  it('asks no judge with reflection off', async () => {
    expect((await run('none', [right])).kinds).toBe('draft');
  });

  describe.each([1e8, 2e9])('and a correction, at %d parameters', (parameters) => {
    const memory = {
      recalled: [
        { id: 'a', question, text: 'No, 1891 and not 1874.', cause: 'note', similarity: 1 },
      ],
    };
    const corrected = (script) =>
      runStrategy(
        'auto',
        judgedBy((claim) => (claim.includes('1874') ? 'yes' : 'no'), script),
        { question, sources, memory, info: { parameters } },
      );

    it.each([wrong, '1891.'])('keeps %j, which follows it', async (draft) => {
      const { answer, trace } = await corrected([{ text: draft, bits: 0 }]);
      expect([answer, trace.findings]).toEqual([draft, []]);
    });

    it('revises an answer that keeps to the file', async () => {
      expect((await corrected([right, wrong])).answer).toBe(wrong);
    });
  });
});
