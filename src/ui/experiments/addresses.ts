import { hrefOf } from '../shell/router.svelte.ts';

export const SCREEN = 'experiments';
export const NEW = 'new';
/** Before an id: the set-up form, filled in from that experiment. */
export const AGAIN = 'again:';

export function addressOf(item?: string): string {
  return hrefOf(SCREEN, item);
}
