import { onDestroy, untrack } from 'svelte';

/** The files that were chosen in a form, with the worker that has read them. */
interface Upload {
  readonly origin: unknown;
  close(): void;
}

/** The part of a draft that does not depend on its form's fields. */
export type AnyDraft = Pick<Draft<object>, 'isChanged' | 'reset' | 'discard'>;

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- It is written while a form is drawn.
const drafts = new Map<string, AnyDraft>();

addEventListener('beforeunload', (event) => {
  if ([...drafts.keys()].some(hasDraft)) event.preventDefault();
});

/** What has been typed or uploaded in a form, and not yet saved. */
class Draft<Fields extends object, Own extends Upload | undefined = undefined> {
  fields: Fields;
  own: Own;
  private forms = 0;
  private readonly key: string;
  private readonly initial: string;
  private readonly makeOwn: (fields: Fields) => Own;

  constructor(key: string, initial: Fields, makeOwn: (fields: Fields) => Own) {
    this.key = key;
    this.initial = JSON.stringify(initial);
    this.makeOwn = makeOwn;
    this.fields = $state(JSON.parse(this.initial));
    this.own = $state.raw(makeOwn(this.fields));
  }

  get isChanged(): boolean {
    return Boolean(this.own?.origin) || JSON.stringify(this.fields) !== this.initial;
  }

  /** Puts the form back as it first opened. */
  reset(): void {
    this.own?.close();
    this.fields = JSON.parse(this.initial);
    this.own = this.makeOwn(this.fields);
  }

  /** Call this when the form is saved or cancelled, so that it opens empty next time. */
  discard(): void {
    if (drafts.get(this.key) === this) drafts.delete(this.key);
    if (this.forms === 0) this.own?.close();
  }

  /** Counts a form that shows this draft, and returns the function to call when it unmounts. */
  show(): () => void {
    this.forms++;
    return () => {
      if (--this.forms > 0) return;
      if (!this.isChanged || drafts.get(this.key) !== this) this.discard();
    };
  }
}

/**
 * The draft of the calling component's form, whose fields are plain JSON. Once it is changed it
 * outlasts the component, and the browser asks before the tab is closed or reloaded.
 */
export function draftOf<Fields extends object, Own extends Upload | undefined = undefined>(
  key: string,
  initial: Fields,
  makeOwn: (fields: Fields) => Own = () => undefined as Own,
): Draft<Fields, Own> {
  const draft = (drafts.get(key) as Draft<Fields, Own>) ?? new Draft(key, initial, makeOwn);
  drafts.set(key, draft);
  onDestroy(draft.show());
  return draft;
}

/** Whether a form was left with changes, and so should be open when its screen comes back. */
export function hasDraft(key: string): boolean {
  return untrack(() => drafts.get(key)?.isChanged ?? false);
}
