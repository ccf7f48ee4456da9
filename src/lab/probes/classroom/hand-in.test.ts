import { describe, expect, test } from 'vitest';
import { scriptedProbe } from '../testing/scripted-probe.ts';
import { handInFile, parseHandIn } from './hand-in.ts';

const { probe, results } = await scriptedProbe({ triggers: ['none', 'Wait,'], limit: 5 });

describe('a file that cannot be merged is named, with the reason', () => {
  const textOf = (changes) =>
    handInFile({ student: '', savedAt: 0, probe, results, ...changes }).text;

  test.each([
    [textOf({}).slice(0, -40), 'is cut off or damaged'],
    ['PK\u0003\u0004', 'holds no results of a probe'],
    ['{"experiment":{},"results":[]}', 'holds no results of a probe'],
    ['{"secondThought":"set-up","version":1,"setup":{}}', 'is a set-up, not results'],
    [textOf({ probe: { format: 2 } }), 'was made by a newer Second Thought'],
    [textOf({ results: [] }), 'holds no finished item'],
    [textOf({ results: [{ ...results[0], attempt: 7 }] }), 'is damaged at results.0'],
    [textOf({ results: [{ ...results[0], model: 2 }] }), 'is damaged: its results do not fit'],
    [textOf({ results: [{ ...results[0], itemId: 'x' }] }), 'is damaged: its results do not fit'],
    [textOf({ probe: { ...probe, triggers: ['none'] } }), 'is damaged: its results do not fit'],
  ])('%#', (text, reason) => {
    expect(() => parseHandIn('ann.json', text)).toThrow(`ann.json ${reason}`);
  });
});
