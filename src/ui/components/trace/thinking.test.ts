import { expect, test } from 'vitest';
import { stageOf, tokensOf } from '../../../reflection/testing/made-up.ts';
import { passagesOf } from './thinking.ts';

test('tags become headings, and what code put in is part of the thought', () => {
  const thoughts = [
    stageOf('think', ['<thinking>\nTwo <b>.\n</thinking>\n<reflection>Sure.</reflec']),
    stageOf('think', [' no.'], { lead: tokensOf(['\n\nWait,']) }),
  ];
  expect(thoughts.flatMap(passagesOf)).toEqual([
    { heading: null, text: 'Two <b>.', start: 11 },
    { heading: 'Reflection', text: 'Sure.', start: 44 },
    { heading: null, text: 'Wait, no.', start: 2 },
  ]);
});
