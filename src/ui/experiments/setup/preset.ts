import type { Form } from './form.ts';

let waiting: Partial<Form> = {};

/** Lets another screen fill in the next new experiment. */
export function presetForm(fields: Partial<Form>): void {
  waiting = fields;
}

export function takePreset(): Partial<Form> {
  const fields = waiting;
  waiting = {};
  return fields;
}
