import katex from 'katex';
import 'katex/dist/katex.min.css';
import type { Formula } from '../../../reflection/text/markdown.ts';

/** Returns false where the TeX is not valid. */
export function typeset({ tex, display }: Formula, target: HTMLElement): boolean {
  try {
    // Without trust, KaTeX refuses the commands that link, load an image or set an attribute.
    katex.render(tex, target, {
      displayMode: display,
      trust: false,
      strict: 'ignore',
      maxSize: 10,
      maxExpand: 200,
    });
    return true;
  } catch {
    return false;
  }
}
