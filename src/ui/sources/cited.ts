import { getContext, setContext } from 'svelte';
import type { Citation, Sources } from '../../reflection/retrieval/passage.ts';
import { overlapping } from '../components/markdown/ranges.ts';
import type { Mark } from '../components/markdown/tree.ts';

type OpenPassage = (passage: number) => void;

const OPENER = Symbol('open a passage');
const IS_SHOWN = /[^\s*_`~|]/;

export function citationsOf(sources: Sources | undefined, stageId: string): Citation[] {
  return sources?.citations?.filter((citation) => citation.stageId === stageId) ?? [];
}

/** Hangs each citation on the last token of its sentence that Markdown shows. */
export function withCitations<M extends Mark>(
  marks: M[],
  text: string,
  citations: Citation[],
): M[] {
  for (const citation of citations) {
    const last = overlapping(marks, citation).findLast(({ start, end }) =>
      IS_SHOWN.test(text.slice(start, end)),
    );
    if (last) last.cites = [...new Set([...(last.cites ?? []), citation.passage])];
  }
  return marks;
}

/** For the citations anywhere within the calling component. */
export function openPassagesWith(open: OpenPassage): void {
  setContext(OPENER, open);
}

export function passageOpener(): OpenPassage {
  return getContext(OPENER);
}
