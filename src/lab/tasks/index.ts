import { Fault } from '../../engine/fault.ts';
import type { Task } from './task.ts';
import { algebraTask } from './algebra.ts';
import { arithmeticTask } from './arithmetic.ts';
import { wordProblemsTask } from './word-problems.ts';
import { sqlTask } from './sql.ts';
import { sentimentTask } from './sentiment.ts';
import { translationTask } from './translation.ts';
import { everydayTask } from './everyday.ts';
import { factsTask } from './facts.ts';
import { constraintsTask } from './constraints.ts';

export const TASKS: readonly Task[] = [
  arithmeticTask,
  wordProblemsTask,
  algebraTask,
  sqlTask,
  sentimentTask,
  translationTask,
  factsTask,
  constraintsTask,
  everydayTask,
];

export function findTask(id: string): Task {
  const task = TASKS.find((candidate) => candidate.id === id);
  if (task) return task;
  const known = TASKS.map((candidate) => candidate.id).join(', ');
  throw new Fault('bad-input', `There is no task "${id}". Choose one of: ${known}.`);
}
