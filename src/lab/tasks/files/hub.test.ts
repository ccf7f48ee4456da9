import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { partsOf } from './hub-layout.ts';
import { dataSetId, listDataSet, readDataSet } from './hub.ts';
import { LIMITS } from './table.ts';
import { startMockHub } from './testing/mock-hub.ts';
import { fixture } from './testing/reading.ts';

const row = (question) => JSON.stringify({ question, answer: 1 });
const hub = await startMockHub({
  'own/sums': {
    'README.md': 'Sums',
    'hard/test.jsonl': row('hard'),
    'main/train-00000-of-00001.jsonl': row('train'),
    'main/test-00001-of-00002.jsonl': row('second'),
    'main/test-00000-of-00002.jsonl': row('first'),
  },
  'own/reviews': { 'plain text/test-00000-of-00001.parquet': fixture('reviews.parquet').bytes },
  'own/subjects': { 'art/test.jsonl': row('art'), 'law/test.jsonl': row('law') },
  'own/huge': { 'test.csv': { length: LIMITS.bytes + 1 } },
  'own/packed': { 'test.jsonl.gz': gzipSync(row('packed')), 'train.jsonl.gz': 'not gzip' },
  'own/capitals': {
    'Train.csv': 'question,answer\ntrain,1',
    'Test.csv': 'question,answer\ntest,1',
  },
  'own/loaded': { 'loaded.py': 'pass', 'raw/words.json': '[]' },
  'own/loaded@refs/convert/parquet': {
    'plain/partial-train/0000.parquet': 'unread',
    'plain/test/0000.parquet': fixture('reviews.parquet').bytes,
  },
  'own/script': { 'load.py': 'pass' },
});
afterAll(() => hub.close());

const questions = async (id, request) =>
  (await readDataSet(id, hub, request)).rows.map(({ cells }) => cells.get('question'));

describe('a hub data set', () => {
  it('gives the shards of the main test split, or of the one asked for', async () => {
    expect(await questions('own/sums')).toEqual(['first', 'second']);
    expect(await questions('own/sums', { split: 'train' })).toEqual(['train']);
    expect(await questions('own/sums', { config: 'hard' })).toEqual(['hard']);
  });

  it('unpacks gzip, and knows a split in any letter case', async () => {
    expect(await questions('own/packed')).toEqual(['packed']);
    expect(await questions('own/capitals')).toEqual(['test']);
    expect(await questions('own/capitals', { split: 'Train' })).toEqual(['train']);
  });

  it('is read from its conversion to Parquet, where it has only a script', async () => {
    const table = await readDataSet('own/loaded', hub);
    expect([table.name, table.columns]).toEqual(['own/loaded (plain, test)', ['text', 'label']]);
    expect(await listDataSet('own/loaded', hub)).toMatchObject([
      { split: 'train' },
      { split: 'test' },
    ]);
  });

  it('keeps the class names of its Parquet files', async () => {
    const table = await readDataSet('hf:own/reviews', hub);
    expect(table.name).toBe('own/reviews (plain text, test)');
    expect(table.labels.get('label')).toEqual(['neg', 'pos']);
  });

  it.each([
    ['own/subjects', {}, /several configurations. Choose from "art", "law"/],
    ['own/sums', { split: 'dev' }, /no split "dev". Choose from "test", "train"/],
    ['own/packed', { split: 'train' }, /train.jsonl.gz cannot be unpacked/],
    ['own/script', {}, /no CSV/],
    ['own/absent', {}, /own\/absent \(HTTP 404\). Check its id/],
    ['../models', {}, /not a data set's id/],
  ])('names the cause for %s %j', async (id, request, message) => {
    await expect(readDataSet(id, hub, request)).rejects.toThrow(message);
  });

  it('is refused for its size before any download', async () => {
    await expect(readDataSet('own/huge', hub)).rejects.toThrow(/limit is 200 MB/);
    expect(hub.requests.filter((path) => path.startsWith('/datasets/own/huge'))).toEqual([]);
  });

  it('says when the hub is out of reach', async () => {
    const offline = { ...hub, fetch: () => Promise.reject(new TypeError('offline')) };
    await expect(readDataSet('own/sums', offline)).rejects.toMatchObject({
      code: 'download-broken',
    });
  });

  it('is named by its id or by the address of its page', () => {
    expect(dataSetId(' https://huggingface.co/datasets/own/sums/')).toBe('own/sums');
    expect(dataSetId('hf://datasets/own/sums')).toBe('own/sums');
  });

  it.each([
    ['test.jsonl', 'default', 'test'],
    ['data/validation-00000-of-00001-9f3a.parquet', 'default', 'validation'],
    ['de-en/test/0000.parquet', 'de-en', 'test'],
    ['data/test/algebra_test.csv', 'algebra', 'test'],
    ['Data/TEST/algebra.csv.gz', 'algebra', 'test'],
    ['test-00000-of-00002.json.gz', 'default', 'test'],
    ['word_sorting.json', 'word_sorting', 'all'],
  ])('takes %s as %s, %s', (path, config, split) => {
    expect(partsOf([{ path, size: 1 }])).toMatchObject([{ config, split }]);
  });
});
