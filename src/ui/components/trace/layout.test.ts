import { expect, test } from 'vitest';
import { stageOf, tokensOf, traceOf } from '../../../reflection/testing/made-up.ts';
import { barsPath, gaugeTop, isOfSearch, neighbour, thoughtSectionsOf, rowsOf } from './layout.ts';

test('a token without entropy has no bar, and keeps its place', () => {
  expect(barsPath([0, 1], 4)).toBe('M1.1 1V0.7500h0.8V1z');
});

test('the gauge has room for the score and its threshold, unless that is out of all reach', () => {
  expect([gaugeTop(1, 2), gaugeTop(1, 8), gaugeTop(40, 6)]).toEqual([4, 10, 50]);
  expect([gaugeTop(1, 1000), gaugeTop(1, Infinity)]).toEqual([4, 4]);
});

const step = (id: string, parentId: string) => stageOf('step', [id], { id, parentId });
const trace = traceOf([
  stageOf('draft', ['Five.']),
  stageOf('check', [], { parentId: 'draft' }),
  step('a', 'draft'),
  step('b', 'draft'),
  stageOf('rate', ['Yes'], { parentId: 'b' }),
  step('b1', 'b'),
  step('b2', 'b'),
  step('a1', 'a'),
  stageOf('revise', [], { parentId: 'b2' }),
]);
const rows = rowsOf(trace);

test('steps stand in rows in the order of their parents, and the path to the answer is lit', () => {
  const drawn = rows.map((row) => row.map(({ stage, lit }) => stage.id + (lit ? '*' : '')));
  expect(drawn).toEqual([
    ['a', 'b*'],
    ['a1', 'b1', 'b2*'],
  ]);
});

test('nothing is lit until a path has won', () => {
  const searching = rowsOf(traceOf(trace.stages.slice(0, -1)));
  expect(searching.flat().map(({ lit }) => lit)).toEqual(Array(5).fill(false));
});

test('arrows follow the lit path down, and stay put at an edge', () => {
  const keys = ['ArrowDown', 'ArrowLeft', 'ArrowRight', 'ArrowUp', 'Tab'];
  const reached = keys.map((key) => neighbour(rows, rows[0][1], key)?.stage.id);
  expect(reached).toEqual(['b2', 'a', 'b', 'b', undefined]);
});

test('the timeline keeps what is not part of the search', () => {
  const kept = trace.stages.filter((stage) => !isOfSearch(stage, trace));
  expect(kept.map(({ id }) => id)).toEqual(['draft', 'check', 'revise']);
});

test('tags become headings, and what code put in is part of the thought', () => {
  const thoughts = [
    stageOf('think', ['<thinking>\nTwo <b>.\n</thinking>\n<reflection>Sure.</reflec']),
    stageOf('think', [' no.'], { lead: tokensOf(['\n\nWait,']) }),
  ];
  expect(thoughts.flatMap(thoughtSectionsOf)).toEqual([
    { heading: null, text: 'Two <b>.', start: 11 },
    { heading: 'Reflection', text: 'Sure.', start: 44 },
    { heading: null, text: 'Wait, no.', start: 2 },
  ]);
});
