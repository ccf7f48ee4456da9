/** The lessons in teaching order. Other screens link to them without loading their text. */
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
