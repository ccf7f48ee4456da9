import { expect, test } from 'vitest';
import { splitMessage } from './long-paste.ts';

const report = `Annual report\n\n${'Sales rose. '.repeat(50)}\n\nThe board`;

test('what was typed around a paste is the question', () => {
  expect(splitMessage(`Read this ${report} and sum it up`, report)).toEqual({
    source: report,
    question: 'Read this\n\nand sum it up',
  });
});

test.each([
  [`${report}\n\nDid sales rise?`, 'Did sales rise?'],
  [`Sum this up:\n\n${report}`, 'Sum this up:'],
  ['Sales rose. '.repeat(50), ''],
])('without a known paste, the source is the whole message (%#)', (text, question) => {
  expect(splitMessage(text, 'Sales')).toEqual({ source: text, question });
});
