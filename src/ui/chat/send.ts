import { reportFailure } from '../notices.svelte.ts';
import type * as actions from './actions.ts';

/** Chat's `send`, for the first screen, which has no need yet of the code that writes replies. */
export const send: typeof actions.send = (...message) =>
  import('./actions.ts').then(
    (loaded) => loaded.send(...message),
    (error: unknown) => {
      reportFailure('send your message', error);
      return false;
    },
  );
