/** The groups in the order in which each first comes. */
export function groupsBy<T>(values: readonly T[], keyOf: (value: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(value);
  }
  return [...groups.values()];
}

/** The same on every device, which the order of a locale is not. */
export function compareTexts(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Numbers the second and later of any that are alike. */
export function toldApart(names: string[]): string[] {
  const taken = new Set(names);
  const counts = new Map<string, number>();
  return names.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name} (${count})`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}
