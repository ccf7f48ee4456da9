/** Two neighbouring symbols that could merge, and their length when that was found. */
interface Pair {
  rank: number;
  left: number;
  length: number;
}

/**
 * The loop of byte-pair encoding: joins the neighbours of lowest rank, the leftmost first, until no
 * pair has a rank. It uses a heap, as SentencePiece merges a whole text and not word by word.
 */
export function mergePairs(
  text: string,
  rankOf: (left: string, right: string) => number | undefined,
): string[] {
  const symbols = [...text];
  const next = symbols.map((_, at) => at + 1);
  const previous = symbols.map((_, at) => at - 1);
  const heap: Pair[] = [];
  const offer = (left: number): void => {
    if (left < 0 || next[left] === symbols.length) return;
    const [first, second] = [symbols[left], symbols[next[left]]];
    const rank = rankOf(first, second);
    if (rank !== undefined) push(heap, { rank, left, length: first.length + second.length });
  };
  symbols.forEach((_, at) => offer(at));
  while (heap.length > 0) {
    const { left, length } = pop(heap);
    const right = next[left];
    // Symbols only grow or vanish, so a pair of another length has changed since it was offered.
    if (!symbols[left] || !symbols[right]) continue;
    if (symbols[left].length + symbols[right].length !== length) continue;
    symbols[left] += symbols[right];
    symbols[right] = '';
    next[left] = next[right];
    previous[next[left]] = left;
    offer(previous[left]);
    offer(left);
  }
  return symbols.filter(Boolean);
}

function precedes(one: Pair, other: Pair): boolean {
  return one.rank === other.rank ? one.left < other.left : one.rank < other.rank;
}

function push(heap: Pair[], pair: Pair): void {
  let at = heap.length;
  for (; at > 0 && precedes(pair, heap[(at - 1) >> 1]); at = (at - 1) >> 1) {
    heap[at] = heap[(at - 1) >> 1];
  }
  heap[at] = pair;
}

function pop(heap: Pair[]): Pair {
  const first = heap[0];
  const last = heap.pop()!;
  if (heap.length === 0) return first;
  let at = 0;
  for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
    if (!precedes(heap[child], last)) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return first;
}
