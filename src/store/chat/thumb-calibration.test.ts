import 'fake-indexeddb/auto';
import { beforeEach, expect, test } from 'vitest';
import { scoreTokens } from '../../reflection/gate/gate.ts';
import { chanceWrong } from '../../reflection/gate/score.ts';
import { stageOf, traceOf } from '../../reflection/testing/made-up.ts';
import { db } from '../database.ts';
import { freshBrowser } from '../testing/browser.ts';
import { saveTrace } from '../traces.ts';
import { saveRating } from './ratings.ts';
import { refitOnThumbs } from './thumb-calibration.ts';

beforeEach(freshBrowser);

const QUESTION = 'Who built the bridge?';
const draftOf = (bits) => stageOf('draft', ['It', ' was', [' Roe', bits], '.']);
const { model } = draftOf(0);
const fact = {
  weights: { bias: 0, peakBits: 0.1 },
  labelled: true,
  drafts: 99,
  scores: [1],
  faulty: 0,
};
const prior = {
  format: 1,
  model: model.id,
  precision: model.precision,
  source: 'Tests',
  kinds: { fact },
};

/** One draft in five is doubtful, and those are the ones that get a thumb down. */
async function rate(count) {
  for (let at = 0; at < count; at++) {
    const isWrong = at % 5 === 0;
    const trace = traceOf([draftOf(isWrong ? 4 : 0)], {
      id: crypto.randomUUID(),
      messages: [{ role: 'user', content: QUESTION }],
      gate: { score: 1, threshold: 2, fired: false, cause: null, kind: 'fact' },
    });
    await saveTrace(trace);
    await saveRating({
      traceId: trace.id,
      stageId: 'draft',
      thumb: isWrong ? 'down' : 'up',
      note: '',
    });
  }
}

const riskOf = (bits, calibration) =>
  chanceWrong(scoreTokens(draftOf(bits).tokens, QUESTION, calibration).score);

test('too few thumbs, or those of another model, change nothing', async () => {
  await rate(39);
  expect(await refitOnThumbs(model, prior)).toBe(prior);
  await rate(11);
  expect(await refitOnThumbs({ ...model, id: 'other/model' }, prior)).toBe(prior);
});

test('enough thumbs fit both the ranking and the rate', async () => {
  await rate(50);
  const fitted = await refitOnThumbs(model, prior);
  expect(riskOf(0, fitted)).toBeLessThan(0.2);
  expect(riskOf(4, fitted)).toBeGreaterThan(0.5);
});

test('thumbs on a few chosen replies fit the ranking, and leave the rate', async () => {
  await rate(50);
  await db.messages.bulkAdd(
    Array.from({ length: 400 }, (_, at) => ({ id: `m${at}`, conversationId: 'c' })),
  );
  const fitted = await refitOnThumbs(model, prior);
  expect(riskOf(0, fitted)).toBeGreaterThan(0.35);
  expect(riskOf(4, fitted)).toBeGreaterThan(0.8);
});
