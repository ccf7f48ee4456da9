import type { Form } from '../../lab/experiments/form.ts';

/** The route of an empty set-up form. */
export const NEW = 'new';
/** Prefixed to a run's id, this is the route of a set-up form filled in from that run. */
export const AGAIN = 'again:';

export function isSetupRoute(item: string): boolean {
  return item === NEW || item.startsWith(AGAIN);
}

let preset: Partial<Form> = {};

/** Lets another screen fill in the next new experiment. */
export function presetForm(fields: Partial<Form>): void {
  preset = fields;
}

export function takePreset(): Partial<Form> {
  const fields = preset;
  preset = {};
  return fields;
}
