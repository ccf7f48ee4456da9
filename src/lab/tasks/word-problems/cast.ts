import type { Random } from '../../../engine/random.ts';

export const NAMES =
  'Aisha Ben Carlos Dana Emma Farid Grace Hugo Ivy Jack Kofi Lena Mei Noah Omar Priya Rosa Sam'.split(
    ' ',
  );
const THINGS = 'apples marbles stickers pencils books shells cards stamps balloons beads'.split(
  ' ',
);

/** Two people and two kinds of thing. Things are plural, so stories count two or more of them. */
export function cast(random: Random): Record<'name' | 'friend' | 'things' | 'others', string> {
  const [name, friend] = random.shuffled(NAMES);
  const [things, others] = random.shuffled(THINGS);
  return { name, friend, things, others };
}
