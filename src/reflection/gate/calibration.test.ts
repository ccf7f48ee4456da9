import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fault } from '../../engine/fault.ts';
import { readCalibration, SHIPPED, shippedFor, writeCalibration } from './calibration.ts';

const kind = { weights: { bias: -1 }, labelled: true, drafts: 3, scores: [0, 1, 1], faulty: 0.5 };
const file = (changes) => JSON.stringify({ ...SHIPPED[0], ...changes });
const withKind = (changes) => file({ kinds: { fact: { ...kind, ...changes } } });

test('what is written reads back the same, after a byte order mark too', () => {
  for (const calibration of [...SHIPPED, { ...SHIPPED[0], kinds: { fact: kind } }]) {
    expect(readCalibration(`\uFEFF${writeCalibration(calibration)}`)).toEqual(calibration);
  }
});

test.each([
  ['{"format": 1,', /is not JSON\. Choose a file/],
  [' '.repeat(1e6 + 1), /is over 1 MB/],
  ['null', /at the top/],
  [file({ format: 2 }), /newer Second Thought \(format 2\)\. Update/],
  [file({ precision: 'q3' }), /at precision/],
  [file({ kinds: { poem: kind } }), /at kinds\.poem/],
  [withKind({ scores: [2, 1] }), /at kinds\.fact\.scores\.1/],
  [withKind({ faulty: 1.5 }), /at kinds\.fact\.faulty/],
  [withKind({}).replace('"bias":-1', '"bias":1e999'), /at kinds\.fact\.weights\.bias/],
])('bad file %# is refused with its cause', (text, message) => {
  expect(() => readCalibration(text)).toThrow(message);
});

test('any other JSON is a Fault', () => {
  const refused = (text) => expect(() => readCalibration(text)).toThrow(Fault);
  fc.assert(
    fc.property(fc.json(), (text) => void refused(text)),
    { seed: 1 },
  );
});

test.each([
  ['ggml-org/SmolLM3-3B-GGUF:Q4_K_M', 'q4', 'HuggingFaceTB/SmolLM3-3B'],
  ['/models/SmolLM3-Q4_K_M.gguf', 'q4', 'HuggingFaceTB/SmolLM3-3B'],
  ['smollm2-1.7b-instruct-q4_k_m.gguf', 'q4', 'HuggingFaceTB/SmolLM2-1.7B-Instruct'],
  ['ggml-org/SmolLM3-3B-GGUF:Q8_0', 'q8', undefined],
  ['someone/SmolLM3-3B-Base-GGUF:Q4_K_M', 'q4', undefined],
])('the calibration that ships for %s', (id, precision, model) => {
  expect(shippedFor({ id, precision })?.model).toBe(model);
});
