import type { Form } from '../../lab/experiments/form.ts';

export const NEW = 'new';
/** Before an id: the set-up form, filled in from that run. */
export const AGAIN = 'again:';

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
