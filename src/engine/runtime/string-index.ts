/**
 * Finds a string's place in a list; of equal strings, the first. For 280,000 merges this hash table
 * is several times quicker to fill than a Map, and a fraction of its size.
 */
export function indexStrings(strings: string[]): (text: string) => number | undefined {
  const bits = 32 - Math.clz32(2 * strings.length + 1);
  const mask = 2 ** bits - 1;
  const places = new Int32Array(mask + 1).fill(-1);
  // Drawn afresh, so that no file can be made whose strings all collide.
  const seed = (Math.random() * 2 ** 32) | 0;
  const slotOf = (text: string): number => {
    let hash = seed;
    for (let at = 0; at < text.length; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = hash & mask;
    while (places[slot] >= 0 && strings[places[slot]] !== text) slot = (slot + 1) & mask;
    return slot;
  };
  for (let at = strings.length - 1; at >= 0; at--) places[slotOf(strings[at])] = at;
  return (text) => {
    const place = places[slotOf(text)];
    return place < 0 ? undefined : place;
  };
}
