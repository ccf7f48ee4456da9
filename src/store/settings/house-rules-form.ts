import { safeParse } from 'valibot';
import { HouseRulesSchema } from '../../reflection/house-rules.ts';
import type { HouseRules } from '../../reflection/settings.ts';

/** House rules as they are typed, with lists as text. */
export interface HouseForm {
  glossary: { term: string; avoid: string }[];
  forbidden: string;
  guideline: string;
}

export function formOf({ glossary, forbidden, guideline }: HouseRules): HouseForm {
  return {
    glossary: glossary.map(({ term, avoid }) => ({ term, avoid: avoid.join(', ') })),
    forbidden: forbidden.join(', '),
    guideline,
  };
}

/** The rules that a form holds, or what is wrong with it. A row that is half filled in waits. */
export function readForm(form: HouseForm): HouseRules | { problem: string } {
  const parsed = safeParse(HouseRulesSchema, {
    glossary: form.glossary
      .map(({ term, avoid }) => ({ term: term.trim(), avoid: termsIn(avoid) }))
      .filter(({ term, avoid }) => term && avoid.length > 0),
    forbidden: termsIn(form.forbidden),
    guideline: form.guideline.trim(),
  });
  return parsed.success ? parsed.output : { problem: parsed.issues[0].message };
}

function termsIn(list: string): string[] {
  const terms = list.split(/[,，、\n]/).map((term) => term.trim());
  return [...new Set(terms.filter(Boolean))];
}
