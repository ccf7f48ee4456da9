export interface Reflecting {
  question: string;
  chain: string;
  /** What the model wrote, without the trigger. */
  continuation: string;
}

export function classifyExplicit({ continuation }: Reflecting): boolean {
  return /\b(?:mistake|wrong|incorrect)\b/i.test(continuation);
}
