import { describe, expect, it } from 'vitest';
import { SHIPPED, shippedFor } from '../gate/calibration.ts';
import { runStrategy } from '../testing/run-strategy.ts';
import { scriptedModel } from '../testing/scripted-model.ts';
import { fullText, offeredIn, versionsOf } from '../trace.ts';

const PROBLEM = 'A box has 17 pens and a jar has 26. How many pens are there?';
const WRONG_PLAN = { text: 'There are 26 - 17 = 9 pens.', bits: 4 };
const ALWAYS = { threshold: 0 };
const auto = (script, request = {}) =>
  runStrategy('auto', script, { question: PROBLEM, settings: ALWAYS, ...request });
const bigger = (script) => scriptedModel(script, { id: 'test/critic', parameters: 500 });

describe('the gate', () => {
  it.each(['Hello!', 'Write a poem about Paris in 1920.'])('lets "%s" pass', async (question) => {
    const draft = {
      text: 'Over the Seine, Marie sings of 1920',
      bits: 9,
      finishReason: 'token-limit',
    };
    const { trace, kinds } = await auto([draft], { question, settings: { budget: 0.9 } });
    expect([kinds, trace.gate.fired, trace.gate.kind]).toEqual(['draft check gate', false, 'open']);
  });

  it('fires on doubt about the numbers, and not on a sure draft', async () => {
    const settings = { budget: 0.3 };
    const sure = await auto(['There are 17 + 26 = 43 pens.'], { settings });
    const unsure = await auto([WRONG_PLAN, '17 + 26'], { settings });
    expect([sure.trace.gate.cause, unsure.trace.gate.cause]).toEqual([null, 'doubt']);
    expect(unsure.reason).toMatch(/not calibrated/);
  });

  it('keeps to a fixed threshold, and otherwise asks whoever remembers the budget', async () => {
    const fixed = await auto([WRONG_PLAN], { settings: { threshold: 500 }, thresholdFor: () => 1 });
    const asked = await auto([WRONG_PLAN], { settings: {}, thresholdFor: () => 400 });
    expect([fixed.trace.gate.threshold, asked.trace.gate.threshold]).toEqual([500, 400]);
  });

  it('knows a shipped model by its weights, under any name', () => {
    const [{ weightsChecksum, precision }] = SHIPPED;
    expect(shippedFor({ id: '/a/folder', precision, weightsChecksum })).toBe(SHIPPED[0]);
    expect(shippedFor({ id: '/a/folder', precision })).toBeNull();
  });
});

describe('a failed check', () => {
  it('is repaired at any threshold, and that is all if no doubt is left', async () => {
    const script = ['There are 17 + 26 = 42 pens.', 'pens.'];
    const { kinds, answer, kind } = await auto(script, { settings: { threshold: 500 } });
    expect([answer, kind]).toEqual(['There are 17 + 26 = 43 pens.', 'repaired']);
    expect(kinds).toBe('draft check gate revise check');
  });

  it('goes on to a stronger critic if the repaired answer is still doubtful', async () => {
    const script = [{ ...WRONG_PLAN, text: 'There are 26 - 17 = 8 pens.' }, 'pens.', 'Hmm'];
    const settings = { threshold: 500 };
    expect((await auto(script, { settings })).kind).toBe('repaired');
    const { answer, reason } = await auto(script, { settings, critic: bigger(['It is 43.']) });
    expect(answer).toBe('It is 43.');
    expect(reason).toMatch(/26 − 17 is 9, not 8/);
  });
});

describe('doubt about a calculation', () => {
  it('asks for one sum without showing the draft, and code works it out', async () => {
    const { answer, kind, prompts } = await auto([WRONG_PLAN, '17 + 26 = 44']);
    expect([answer, kind]).toEqual(['17 + 26 = 43\n\nThe answer is 43.', 'revised']);
    expect(prompts[1]).not.toContain('26 - 17');
  });

  it.each([
    ['agrees', '17 - 26', /agrees/],
    ['makes up a number', '17 + 27', /check this answer yourself/],
    ['is no sum', 'I do not know', /check this answer yourself/],
    ['is unsure', '17 pens in a box + 26', /unsure/],
  ])('keeps the draft where the second attempt %s', async (_, sum, ending) => {
    const { answer, kind, reason } = await auto([WRONG_PLAN, sum]);
    expect([answer, kind]).toEqual([WRONG_PLAN.text, 'kept']);
    expect(reason).toMatch(ending);
  });

  it('goes to a stronger critic only if the sum settles nothing', async () => {
    const critic = bigger(['In all, 17 + 26 = 43.']);
    await auto([WRONG_PLAN, '17 + 26'], { critic });
    expect(critic.prompts).toEqual([]);
    const { answer } = await auto([WRONG_PLAN, 'Hmm'], { critic });
    expect(answer).toBe('In all, 17 + 26 = 43.');
  });

  it('never lets a smaller critic overrule the draft', async () => {
    const critic = scriptedModel(['It is 5.'], { parameters: 10 });
    const { answer } = await auto([WRONG_PLAN, 'Hmm'], { critic });
    expect([answer, critic.prompts]).toEqual([WRONG_PLAN.text, []]);
  });

  it('asks for no sum where earlier turns may hold part of the problem', async () => {
    const turns = ['Tom has 20 pens.', 'I see.', PROBLEM];
    const messages = turns.map((content, at) => ({
      role: at === 1 ? 'assistant' : 'user',
      content,
    }));
    const { prompts } = await auto(() => WRONG_PLAN, { messages });
    expect(prompts).toHaveLength(1);
  });

  it('only offers a better answer that breaks an instruction which the draft kept', async () => {
    const draft = { text: '{"pens": 9}', bits: 9 };
    const question = `${PROBLEM} Reply in valid JSON with the keys "pens" and nothing else.`;
    const { answer, kind, trace } = await auto([draft, '17 + 26', '', '', '', ''], { question });
    expect([answer, kind]).toEqual([draft.text, 'offered']);
    expect(fullText(offeredIn(trace))).toMatch(/43/);
  });

  it("has the critic repair its own answer, since the generator cannot read the critic's tokens", async () => {
    const house = { glossary: [{ term: 'biros', avoid: ['pens'] }], forbidden: [], guideline: '' };
    const { answer, trace } = await auto([WRONG_PLAN, 'Hmm'], {
      house,
      critic: bigger(['It is 43 pens.']),
    });
    expect([answer, versionsOf(trace).at(-1).model.id]).toEqual(['It is 43 biros.', 'test/critic']);
  });

  it('holds a vote for a larger model', async () => {
    const script = [WRONG_PLAN, ...Array(4).fill('It is 43.')];
    const { answer, kinds } = await auto(script, { info: { parameters: 2e9 } });
    expect([answer, kinds.includes('sample sample')]).toEqual(['It is 43.', true]);
  });

  it('spends nothing where second attempts were measured and did not help', async () => {
    const calibration = { ...SHIPPED[0], voteHelps: false };
    const { kinds, kind } = await auto([WRONG_PLAN], { calibration });
    expect([kinds, kind]).toEqual(['draft check gate', 'kept']);
  });
});

describe('doubt about a fact', () => {
  const question = 'Who wrote Emma?';

  it('offers a revision without imposing it, where no stronger model can be asked', async () => {
    const script = ['It was Mary Shelley.', 'That is wrong.', 'Jane Austen.'];
    const { trace, kinds, answer, kind } = await auto(script, { question });
    expect([kinds, answer, kind]).toEqual([
      'draft check gate critique revise',
      script[0],
      'offered',
    ]);
    expect(fullText(versionsOf(trace)[1])).toBe('Jane Austen.');
  });

  it("takes a stronger critic's answer, but only offers its prose", async () => {
    const named = await auto(['It was Mary Shelley.'], {
      question,
      critic: bigger(['Jane Austen.']),
    });
    expect([named.answer, named.kind]).toEqual(['Jane Austen.', 'revised']);
    const critic = bigger(['light scatters off small molecules high above us.']);
    const prose = await auto(['it reflects the sea.'], {
      question: 'Why is the sky blue?',
      critic,
    });
    expect([prose.answer, prose.kind]).toEqual(['it reflects the sea.', 'offered']);
  });
});
