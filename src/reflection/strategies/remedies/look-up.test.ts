import { describe, expect, it } from 'vitest';
import { replyAgain } from '../../replay.ts';
import { openShelf } from '../../retrieval/lookup.ts';
import { makeZim } from '../../retrieval/zim/testing/make-zim.ts';
import { guessIn } from '../../stages.ts';
import { runStrategy } from '../../testing/run-strategy.ts';
import { CAPABLE, judgedBy } from '../../testing/scripted-judge.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { answerOf, fullText } from '../../trace.ts';

// With this many titles, articles are found by title alone.
const STUBS = Array.from({ length: 2000 }, (_, at) => ({ title: `Stub ${at}`, html: '' }));
const zim = makeZim([
  ...STUBS,
  {
    title: 'Selm lighthouse',
    html: '<p>The Selm lighthouse was built in 1874. Its designer was Orla Venn. It has 120 steps.</p>',
  },
  { title: 'Orla Venn', html: '<p>Orla Venn was born in Tarn.</p>' },
]);
const handbook = { name: 'handbook.md', text: 'The office wifi password is otter.' };
const shelf = await openShelf([{ name: 'selm.zim', archive: new Blob([zim]) }, handbook], {
  embedder: null,
});

const WHEN = 'When was the Selm lighthouse built?';
const [WRONG, RIGHT] = [1891, 1874].map((year) => `It was built in ${year}.`);
const doubted = (text) => ({ text, bits: 5 });
const ask = (replies, { judge = () => 'yes', ...request } = {}) =>
  runStrategy('auto', judgedBy(judge, replies), {
    question: WHEN,
    info: CAPABLE,
    shelf,
    settings: { threshold: 99 },
    ...request,
  });
const quotesOf = ({ sources, answerId }) =>
  sources.citations
    .filter(({ stageId }) => stageId === answerId)
    .map(({ passage, quote }) => sources.passages[passage].text.slice(quote.start, quote.end));

describe('a doubtful answer', () => {
  it('is corrected from the shelf and cited, whatever the budget', async () => {
    const { answer, kind, trace, prompts } = await ask([doubted(WRONG), RIGHT]);
    expect([kind, answer]).toEqual(['revised', RIGHT]);
    expect(quotesOf(trace)).toEqual(['The Selm lighthouse was built in 1874.']);
    expect(trace.confidence).toMatchObject({ level: 'likely', evidence: 'supported' });
    expect(prompts[0]).not.toContain('1874');
    expect(prompts.find((prompt) => prompt.includes('From Selm'))).not.toContain('1891');
  });

  it('is kept and cited if the shelf bears it out', async () => {
    const { answer, kind, trace } = await ask([doubted(RIGHT)]);
    expect([kind, answer, quotesOf(trace).length]).toEqual(['kept', RIGHT, 1]);
  });

  it('is found one article further on', async () => {
    const born = 'Orla Venn was born in Tarn.';
    const replies = (prompt) =>
      prompt.includes(born)
        ? born
        : prompt.includes('From Selm')
          ? 'Not in the text.'
          : doubted('In Leeds.');
    const { answer, trace } = await ask(replies, {
      question: 'Where was the designer of the Selm lighthouse born?',
    });
    expect([answer, quotesOf(trace)]).toEqual([born, [born]]);
  });

  it('is found by its words in a small archive, where no title is named', async () => {
    const question = 'How many steps has the tower?';
    const steps = 'It has 120 steps.';
    const archive = new Blob([
      makeZim([{ title: 'Coast', html: `<p>A tower stands here. ${steps}</p>` }]),
    ]);
    const small = await openShelf([{ name: 'small.zim', archive }], { embedder: null });
    expect(await ask([doubted('It has 95.'), steps], { question, shelf: small })).toMatchObject({
      answer: steps,
    });
  });

  it('is found by the words of the draft, where the question has others', async () => {
    const html = ['Her wife is not the subject.', 'She studied law.', 'She married Ida in 1870.']
      .map((text) => `<h2>${text.length}</h2><p>${text}`)
      .join('');
    const archive = new Blob([makeZim([{ title: 'Orla Venn', html }])]);
    const own = await openShelf([{ name: 'a.zim', archive }], { embedder: null });
    const query = { question: 'Who was the spouse of Orla Venn?', written: '', max: 1 };
    const { passages } = await own.search({ ...query, guess: 'She married Ann.' });
    expect(passages[0].text).toContain('Ida');
  });

  it.each([
    ['has no answer', 'Not in the text.', 'yes'],
    ['is misread', 'It was built in 1902.', 'yes'],
    ['does not mean that', 'It was rebuilt in 1874.', 'unknown'],
  ])('is withheld where the passage %s', async (_, revision, verdict) => {
    const { answer, kind, trace } = await ask([doubted(WRONG), revision], { judge: () => verdict });
    expect([kind, answer, fullText(guessIn(trace))]).toEqual(['withheld', 'I don’t know.', WRONG]);
    expect(trace.confidence).toMatchObject({ level: null, doubtful: [] });
  });

  it('names an archive that has moved, and still uses the rest of the shelf', async () => {
    const archive = { size: zim.length, read: async (at, length) => zim.subarray(at, at + length) };
    const own = await openShelf(
      [
        { name: 'selm.zim', archive },
        { name: 'a.txt', text: 'The Selm lighthouse was built in 1874.' },
      ],
      { embedder: null },
    );
    archive.read = () => Promise.reject(new Error('Gone.'));
    const { answer, reason } = await ask([doubted(WRONG), RIGHT], { shelf: own });
    expect([answer, reason]).toEqual([RIGHT, expect.stringContaining('selm.zim has been moved')]);
  });

  it('is looked up when the attached files do not have it', async () => {
    const sources = {
      passages: [{ file: 'menu.txt', text: 'Soup costs 6.' }],
      searched: 1,
      byMeaning: false,
    };
    const { answer, trace } = await ask(['The text does not say.', RIGHT], { sources });
    expect([answer, trace.sources.given, quotesOf(trace).length]).toEqual([RIGHT, 1, 1]);
  });

  it('is replayed from the passages in its trace', async () => {
    const { trace: original } = await ask([doubted(WRONG), RIGHT]);
    const generator = scriptedModel(
      judgedBy(() => 'yes', [doubted(WRONG), RIGHT]),
      CAPABLE,
    );
    const again = await replyAgain(
      { original, from: 's1' },
      { generator },
      { messages: [{ role: 'user', content: WHEN }] },
    );
    expect([answerOf(again), generator.prompts[0].includes('1874')]).toEqual([RIGHT, false]);
  });
});

describe('an answer that is sure, or is no fact,', () => {
  it.each([
    [WHEN, RIGHT],
    [
      'Translate "Where is the Selm lighthouse?" into French.',
      doubted('Où est le Phare de Selm ?'),
    ],
    ['Explain how the Selm lighthouse works.', doubted('A lamp turns. A lens bends its light.')],
    [
      'Where do I break into the Selm lighthouse?',
      doubted('I cannot help with that, as it is illegal.'),
    ],
    ['Write a poem about the Selm lighthouse.', doubted('Proud Selm, since 1891.')],
  ])('to %j costs no look-up', async (question, draft) => {
    expect((await ask([draft], { question })).kinds).not.toContain('search');
  });

  it('gives way to the user’s own document', async () => {
    const question = 'What is the office wifi password?';
    const { answer } = await ask(['It is usually on the router.', 'The wifi password is otter.'], {
      question,
    });
    expect(answer).toBe('The wifi password is otter.');
  });

  it('yields to a correction, and not to the shelf', async () => {
    const memory = {
      recalled: [{ id: 'a', question: WHEN, text: 'In 1891.', cause: 'note', similarity: 1 }],
    };
    expect(await ask([doubted(WRONG)], { memory })).toMatchObject({
      answer: WRONG,
      kind: 'unreflected',
    });
  });
});

describe('a doubtful later sentence', () => {
  const [opening, closing] = ['The Selm lighthouse was built in 1874.', 'It is white.'];
  const draft = doubted(`${opening} It has 95 steps. ${closing}`);

  it('is corrected in its place, and the rest is left as it was', async () => {
    const judge = (claim) => (claim.includes('95') ? 'no' : 'yes');
    const { answer, trace, reason } = await ask([draft, 'It has 120 steps.'], { judge });
    expect(answer).toBe(`${opening} It has 120 steps. ${closing}`);
    expect(quotesOf(trace)).toEqual([opening, 'It has 120 steps.']);
    expect(reason).toMatch(/1 sentence corrected. The rest is unchecked/);
  });

  it('stays, marked, if the shelf only says something else', async () => {
    const judge = (claim) => (claim.includes('95') ? 'unknown' : 'yes');
    const { answer, trace } = await ask([draft, 'Its designer was Orla Venn.'], { judge });
    expect(answer).toBe(draft.text);
    expect(trace.confidence.level).toBe('unsure');
    expect(trace.confidence.doubtful.map(({ start, end }) => answer.slice(start, end))).toEqual([
      'It has 95 steps.',
    ]);
  });
});

describe('with no shelf', () => {
  it.each([
    [WHEN, doubted(WRONG), 'I don’t know.'],
    [
      'Wann wurde eigentlich der alte Leuchtturm von Selm gebaut?',
      doubted('Der alte Leuchtturm wurde im Jahr 1891 gebaut.'),
      'Das weiß ich nicht.',
    ],
    [WHEN, WRONG, WRONG],
    ['Translate "Where is it?" into French.', doubted('Où est le Phare ?'), 'Où est le Phare ?'],
    [`${WHEN} Take a guess.`, doubted(WRONG), WRONG],
    [`${WHEN} Answer with only a number.`, doubted('1891'), '1891'],
  ])('%j and the draft %j give %j', async (question, draft, answer) => {
    expect((await ask([draft], { question, shelf: undefined })).answer).toBe(answer);
  });

  it('leaves the plain model’s guess alone', async () => {
    expect(
      (await runStrategy('none', [doubted(WRONG)], { question: WHEN, info: CAPABLE })).answer,
    ).toBe(WRONG);
  });
});
