import { describe, expect, it } from 'vitest';
import { Fault } from './fault.ts';
import { reply } from './reply.ts';
import { scriptedModel } from './testing/scripted-model.ts';
import { answerOf, closeInterrupted, fullText, versionsOf } from './trace.ts';

const DOUBTFUL = { text: 'It is 41.', bits: 9 };
const OBJECTION = 'That is wrong.';

async function run(strategy, script, request = {}) {
  const generator = scriptedModel(script);
  const messages = [{ role: 'user', content: 'How many?' }];
  const trace = await reply({ strategy, generator, messages, ...request });
  const kinds = trace.stages.map(({ stage }) => stage).join(' ');
  return { trace, kinds, answer: answerOf(trace), prompts: generator.prompts };
}

describe('none', () => {
  it('keeps even a doubtful draft, and still scores it', async () => {
    const { trace, kinds, answer } = await run('none', [DOUBTFUL]);
    expect([kinds, answer, trace.outcome.kind]).toEqual(['draft', 'It is 41.', 'unreflected']);
    expect(trace.gate.score).toBe(18);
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

describe('auto', () => {
  it('leaves a confident draft alone, however unsure its wording', async () => {
    const { trace, kinds } = await run('auto', [{ text: 'hello there, friend', bits: 9 }]);
    expect(kinds).toBe('draft check gate');
    expect(trace.gate).toMatchObject({ score: 0, fired: false });
    expect(trace.outcome.reason).toMatch(/within the threshold/);
  });

  it('follows the threshold', async () => {
    const { trace } = await run('auto', [DOUBTFUL], { settings: { threshold: 18 } });
    expect(trace.gate.fired).toBe(false);
  });

  it('repairs each wrong sum in turn, and lets the model go on from there', async () => {
    const script = ['17 + 26 = 42 pens. So 42.', 'pens. 43 * 2 = 88. So 88.', 'So 86.'];
    const { trace, kinds, answer, prompts } = await run('auto', script);
    expect(prompts[1]).toMatch(/\[assistant\]17 \+ 26 = 43 $/);
    expect(answer).toBe('17 + 26 = 43 pens. 43 * 2 = 86. So 86.');
    expect(kinds).toBe('draft check gate revise check revise check');
    expect(trace.outcome).toMatchObject({ kind: 'repaired', reason: /17 \+ 26 is 43, not 42/ });
    expect(trace.gate).toMatchObject({ fired: true, cause: 'check' });
  });

  it('gives up on a model that never stops getting sums wrong, and says so', async () => {
    const { trace } = await run('auto', () => ' 1 + 1 = 3.');
    expect(versionsOf(trace)).toHaveLength(5);
    expect(trace.outcome.reason).toMatch(/One fault remains/);
  });

  it('asks the critic on doubt, and offers the revision without imposing it', async () => {
    const critic = scriptedModel([OBJECTION], { id: 'test/critic' });
    const { trace, kinds, answer } = await run('auto', [DOUBTFUL, 'It is 42.'], { critic });
    expect(kinds).toBe('draft check gate critique revise');
    expect([answer, trace.outcome.kind]).toEqual(['It is 41.', 'offered']);
    expect(fullText(versionsOf(trace)[1])).toBe('It is 42.');
    expect(trace.stages[3].model.id).toBe('test/critic');
    expect(trace.stages.map(({ parentId }) => parentId)).toEqual([null, 's1', 's2', 's3', 's4']);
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
