import { describe, expect, it } from 'vitest';
import { Fault } from '../engine/fault.ts';
import { writeReply } from './reply.ts';
import { scriptedModel } from './testing/scripted-model.ts';
import { answerOf, closeInterrupted, fullText, offeredIn } from './trace.ts';

const DOUBTFUL = { text: 'It is 41.', bits: 9 };
const OBJECTION = 'That is wrong.';

async function run(strategy, script, request = {}) {
  const generator = scriptedModel(script);
  const messages = [{ role: 'user', content: 'How many?' }];
  const trace = await writeReply({ strategy, generator, messages, ...request });
  const kinds = trace.stages.map(({ stage }) => stage).join(' ');
  return { trace, kinds, answer: answerOf(trace), prompts: generator.prompts };
}

describe('none', () => {
  it('keeps even a doubtful draft, and still scores it', async () => {
    const { trace, kinds, answer } = await run('none', [DOUBTFUL]);
    expect([kinds, answer, trace.outcome.kind]).toEqual(['draft', 'It is 41.', 'unreflected']);
    expect(trace.gate.score).toBeGreaterThan(1);
  });

  it('goes on from a picked token, and ends at once where that was the end of the turn', async () => {
    const lead = (await run('none', ['It is'])).trace.stages[0].tokens;
    const continued = await run('none', [' so.'], { lead });
    expect(continued.answer).toBe('It is so.');
    expect(continued.prompts[0]).toMatch(/\[assistant\]It is$/);
    const ended = await run('none', [], { lead: [...lead, { ...lead[0], text: '' }] });
    expect([ended.answer, ended.trace.stages[0].endReason]).toEqual(['It is', 'end']);
  });
});

describe('critique', () => {
  it.each([
    ['the rounds run out', ['A', OBJECTION, 'B', OBJECTION, 'C', OBJECTION, 'D'], 'D', /revised/],
    ['the critic finds nothing', ['A', 'No mistakes.'], 'A', /nothing wrong with the draft/],
    ['it passes a revision', ['A', OBJECTION, 'B', 'It is correct.'], 'B', /with the revision/],
    ['the answer stops changing', ['A', OBJECTION, 'B', OBJECTION, ' B '], 'B', /did not change/],
    ['it returns to an earlier one', ['A', OBJECTION, 'B', OBJECTION, 'A'], 'A', /earlier answer/],
    [
      'a revision is cut off',
      ['A', OBJECTION, { text: 'B', finishReason: 'token-limit' }],
      'A',
      /ran out/,
    ],
    ['the critique is empty', ['A', ''], 'A', /nothing to say/],
    ['a revision is empty', ['A', OBJECTION, ''], 'A', /empty/],
  ])('ends when %s', async (_, script, expected, reason) => {
    const { trace, answer, prompts } = await run('critique', script, { settings: { rounds: 3 } });
    expect(answer).toBe(expected);
    expect(prompts).toHaveLength(script.length);
    expect(trace.outcome.reason).toMatch(reason);
    expect(trace.outcome.kind).toBe(expected === 'A' ? 'kept' : 'revised');
  });

  it('keeps the draft, and says why, when reflecting does not fit the window', async () => {
    const tooLong = await run('critique', ['A'], {
      critic: scriptedModel([], { contextLength: 40 }),
    });
    const cutOff = await run('critique', [
      'A',
      OBJECTION,
      { text: 'B', finishReason: 'context-full' },
    ]);
    const round = await run('rounds', ['A', { text: 'B', finishReason: 'context-full' }]);
    for (const { trace, answer } of [tooLong, cutOff, round]) {
      expect([answer, trace.outcome.kind, trace.fault]).toEqual(['A', 'kept', null]);
      expect(trace.outcome.reason).toMatch(/no room left/);
    }
  });
});

describe('rounds', () => {
  it('answers again in one growing conversation, and the last reply stands', async () => {
    const { answer, prompts } = await run('rounds', ['A', 'A', 'C'], { settings: { rounds: 2 } });
    expect(answer).toBe('C');
    expect(prompts[1].startsWith(`${prompts[0]}A`)).toBe(true);
    expect(prompts[2].startsWith(`${prompts[1]}A`)).toBe(true);
    expect(prompts[1]).toMatch(/How many\?\[assistant\]$/);
  });

  it("passes on a judge's verdict, or what running the SQL gave", async () => {
    const judged = await run('rounds', ['A', 'No, too few.', 'B'], {
      settings: { feedback: 'judge' },
    });
    expect(judged.kinds).toBe('draft judge revise');
    expect(judged.prompts[2]).toContain('No, too few.');
    const executed = await run('rounds', ['SELECT x', 'B'], {
      settings: { feedback: 'sql' },
      execute: async (text) => `${text} failed`,
    });
    expect(executed.kinds).toBe('draft execute revise');
    expect(executed.prompts[1]).toContain('SELECT x failed');
  });
});

describe('the house guideline', () => {
  const house = { glossary: [], forbidden: ['dolt'], guideline: 'Be polite.' };

  it('takes a revision that keeps the content, whatever the strategy', async () => {
    const script = ['Wait outside.', 'No, it is curt.', 'Please wait outside. Thank you!'];
    const { trace, answer } = await run('verify', script, { house });
    expect([answer, trace.outcome.kind]).toEqual([script[2], 'revised']);
  });

  it.each([
    ['drops the result', ['No, it is curt.', 'Sorry! Have a lovely day.'], 'offered'],
    ['never comes, for want of a verdict', ['Perhaps.'], 'kept'],
  ])('marks the answer where a revision %s', async (_, script, kind) => {
    const messages = [{ role: 'user', content: 'What is 2 + 3?' }];
    const { trace, answer } = await run('verify', ['2 + 3 = 5', ...script], { house, messages });
    expect([answer, trace.outcome.kind]).toEqual(['2 + 3 = 5', kind]);
    expect(trace.findings).toMatchObject([{ stageId: 's1', check: 'guideline' }]);
  });

  it('costs nothing when reflection is off, though a forbidden term is still marked', async () => {
    const { trace, kinds } = await run('none', ['You dolt.'], { house });
    expect([kinds, trace.findings[0].check]).toEqual(['draft', 'house-rules']);
  });
});

describe('stops and faults', () => {
  it.each([
    ['draft', 'Dr'],
    ['critique', 'Draft'],
    ['revise', 'Draft'],
  ])('a stop in the %s keeps what there is', async (kind, expected) => {
    const stop = new AbortController();
    const { trace, answer } = await run('critique', ['Draft', OBJECTION, 'Revision'], {
      signal: stop.signal,
      onEvent: ({ stage }) => stage.stage === kind && stage.tokens.length === 2 && stop.abort(),
    });
    expect([answer, trace.outcome.kind]).toEqual([expected, 'stopped']);
    expect(trace.stages.at(-1)).toMatchObject({ stage: kind, endReason: 'stopped' });
  });

  it('a fault in the critic keeps the draft, and one in the draft never reflects', async () => {
    const nonsense = new Fault('bad-logits', 'Nonsense.');
    const late = await run('critique', ['A', nonsense]);
    expect([late.answer, late.trace.fault.code]).toEqual(['A', 'bad-logits']);
    const early = await run('auto', [nonsense]);
    expect([early.kinds, early.trace.outcome.kind]).toEqual(['draft', 'failed']);
  });

  it('a trace saved in mid-stream closes with its text', async () => {
    let saved;
    await run('none', ['Draft'], {
      onEvent: ({ trace, stage }) => stage.text === 'Dra' && (saved = structuredClone(trace)),
    });
    const closed = closeInterrupted(saved);
    expect([answerOf(closed), closed.outcome.kind]).toEqual(['Dra', 'stopped']);
  });

  it('names the strategies when one is unknown', async () => {
    await expect(run('ponder', [])).rejects.toThrow(/no strategy "ponder".*auto/);
  });
});

describe('never worse', () => {
  const asking = (content) => ({ messages: [{ role: 'user', content }] });

  it('offers no revision that undoes a repair', async () => {
    const house = {
      glossary: [{ term: 'automobile', avoid: ['car'] }],
      forbidden: [],
      guideline: '',
    };
    const script = ['A car has wheels.', OBJECTION, 'A car has wheels.', 'No mistakes.'];
    const { trace, answer } = await run('auto', script, {
      ...asking('What is a car?'),
      house,
      settings: { threshold: 0 },
    });
    expect([answer, trace.outcome.kind]).toEqual(['An automobile has wheels.', 'repaired']);
  });

  it('offers a rewrite that leaves things out, beside the marked draft', async () => {
    const script = ['It is Tokyo. Kyoto was the capital until 1868.', 'Tokyo', 'Tokyo'];
    const { trace, answer } = await run('auto', script, asking('Where is the Diet? One word.'));
    expect([answer, fullText(offeredIn(trace))]).toEqual([script[0], 'Tokyo']);
    expect(trace.findings).toMatchObject([{ stageId: 's1', check: 'instructions' }]);
  });

  it.each([
    ['What is 6 × 7?', ['6 × 7 = 48.', ''], 'The method and the rest are unchecked.'],
    ['Name a fruit. Use lower case.', ['Fig'], 'What the answer says is unchecked.'],
  ])('says what is unchecked after %j', async (question, script, ending) => {
    const { trace } = await run('verify', script, asking(question));
    expect(trace.outcome).toMatchObject({
      kind: 'repaired',
      reason: expect.stringContaining(ending),
    });
  });

  it.each(['auto', 'verify'])('%s writes no further than a fixed limit', async (strategy) => {
    const script = (prompt) =>
      prompt.endsWith('[assistant]') ? 'We find 6 × 7 = 48 and so on' : ' then add 8 for 50.';
    const settings = { maxTokens: 24 };
    const request = { ...asking('What is 6 × 7 + 8?'), settings };
    expect((await run(strategy, script, request)).answer.length).toBeGreaterThan(24);
    const { answer } = await run(strategy, script, { ...request, isLimitFixed: true });
    expect(answer).toBe('We find 6 × 7 = 42  then');
  });
});
