export const NEW = 'new';
/** Before an id: the set-up form, filled in from that run. */
export const AGAIN = 'again:';
