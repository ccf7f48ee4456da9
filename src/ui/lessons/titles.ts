/** In the order in which they are taught. The live screens link here without loading the lessons. */
export const LESSON_TITLES = {
  entropy: 'Entropy',
  gate: 'The gate',
  surprise: 'Did it notice?',
  wait: '“Wait,”',
  explicit: 'Explicit and implicit reflection',
  hurts: 'When reflection hurts',
};

export type LessonId = keyof typeof LESSON_TITLES;

export const LESSON_IDS = Object.keys(LESSON_TITLES) as LessonId[];
