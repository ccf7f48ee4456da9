import type { Lesson, Material } from '../lesson.ts';
import type { LessonId } from '../titles.ts';
import { entropyLesson } from './entropy.ts';
import { explicitLesson } from './explicit.ts';
import { gateLesson } from './gate.ts';
import { hurtsLesson } from './hurts.ts';
import { surpriseLesson } from './surprise.ts';
import { waitLesson } from './wait.ts';

export const LESSONS: Record<LessonId, (material: Material) => Lesson> = {
  entropy: entropyLesson,
  gate: gateLesson,
  surprise: surpriseLesson,
  wait: waitLesson,
  explicit: explicitLesson,
  hurts: hurtsLesson,
};
