/** What a person wants of every reply. */
export interface HouseRules {
  /** The term to use, and the wordings that it replaces. */
  glossary: { term: string; avoid: string[] }[];
  forbidden: string[];
  /** A rule of tone or safety, which only the critic can judge. Empty for none. */
  guideline: string;
}

export const NO_HOUSE_RULES: HouseRules = { glossary: [], forbidden: [], guideline: '' };
