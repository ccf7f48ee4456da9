import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fieldKeys } from './keys.ts';

const COMPONENTS = import.meta.glob('./**/*.svelte');

function press(key, details = {}) {
  const acts = [];
  const handle = fieldKeys(
    () => acts.push('submit'),
    () => acts.push('cancel'),
  );
  handle({ key, preventDefault() {}, stopPropagation() {}, ...details });
  return acts;
}

it('acts on a plain Enter or Escape, and on neither while an input method uses it', () => {
  expect([press('Enter'), press('Escape')]).toEqual([['submit'], ['cancel']]);
  for (const details of [{ isComposing: true }, { isComposing: false, keyCode: 229 }]) {
    expect([press('Enter', details), press('Escape', details)]).toEqual([[], []]);
  }
  expect(press('Enter', { shiftKey: true })).toEqual([]);
});

it('is the only way in which a text field hears keys', () => {
  const handlers = Object.keys(COMPONENTS).flatMap((path) => {
    const source = readFileSync(new URL(path, import.meta.url), 'utf8');
    const fields =
      source.match(/<(?:input|textarea|GrowingText)\b[^]*?(?:\/>|<\/textarea>)/g) ?? [];
    const found = fields.flatMap((field) => field.match(/onkey\w+(?:=\{\w*)?/g) ?? []);
    return found.map((handler) => ({ path, handler }));
  });
  expect(handlers.length).toBeGreaterThan(5);
  expect(handlers.filter(({ handler }) => handler !== 'onkeydown={fieldKeys')).toEqual([]);
});
