// Work is shared out as tasks that any thread may claim. The caller takes them too, and waits for
// tasks and not for threads, so a thread that is asleep or has lost its core holds nothing up.
import { attend, Attention, remember } from './attention';
import { multiplyGroup, Product } from './multiply';
import { ARGUMENTS, KERNEL, SHAPE, SLEEPERS, UNCLAIMED, UNFINISHED, UPPER_HALVES } from './places';

export { likeliest, moments } from './logits';
export { normalise } from './norm';
export { HEAP } from './places';

const MULTIPLY = 0;
const REMEMBER = 1;
const ATTEND = 2;
// Longer than the gaps within a pass, and far shorter than a pass.
const SPINS = 200_000;

const product = changetype<Product>(ARGUMENTS);
const attention = changetype<Attention>(SHAPE);
let scores: usize = 0;
let threads = 1;

/** Each thread has an instance of its own, with room of its own for one head's scores. */
export function join(ownScores: usize, threadCount: i32): void {
  scores = ownScores;
  threads = threadCount;
  v128.store(UPPER_HALVES, i32x4.splat(0xffff0000));
}

/** Does the tasks that there are, and then waits for more. */
export function help(): void {
  work();
  for (let spin = 0; spin < SPINS; spin++) if (atomic.load<i32>(UNCLAIMED) > 0) return;
  atomic.add<i32>(SLEEPERS, 1);
  atomic.wait<i32>(UNCLAIMED, 0, -1);
  atomic.sub<i32>(SLEEPERS, 1);
}

export function multiply(
  weights: usize,
  weightBytes: usize,
  bias: usize,
  inputs: usize,
  groups: i32,
  input: usize,
  output: usize,
  outputStride: usize,
  tokens: usize,
  finish: i32,
): void {
  product.weights = weights;
  product.weightBytes = weightBytes;
  product.bias = bias;
  product.inputs = inputs;
  product.input = input;
  product.output = output;
  product.outputStride = outputStride;
  product.tokens = tokens;
  product.finish = finish;
  share(MULTIPLY, groups);
}

export function prepareAttention(
  heads: usize,
  kvHeads: usize,
  headSize: usize,
  epsilon: f32,
  cos: usize,
  sin: usize,
  places: usize,
  projected: usize,
  projectedStride: usize,
  output: usize,
  outputStride: usize,
): void {
  attention.heads = heads;
  attention.kvHeads = kvHeads;
  attention.headSize = headSize;
  attention.epsilon = epsilon;
  attention.cos = cos;
  attention.sin = sin;
  attention.places = places;
  attention.projected = projected;
  attention.projectedStride = projectedStride;
  attention.output = output;
  attention.outputStride = outputStride;
}

export function attendLayer(layer: usize, tokens: i32, queryNorm: usize, keyNorm: usize): void {
  attention.layer = layer;
  attention.queryNorm = queryNorm;
  attention.keyNorm = keyNorm;
  share(REMEMBER, tokens);
  share(ATTEND, tokens * i32(attention.heads));
}

function share(kernel: i32, tasks: i32): void {
  store<i32>(KERNEL, kernel);
  store<i32>(KERNEL, tasks, 4);
  atomic.store<i32>(UNFINISHED, tasks);
  atomic.store<i32>(UNCLAIMED, tasks);
  if (atomic.load<i32>(SLEEPERS) > 0) atomic.notify(UNCLAIMED, threads);
  work();
  for (let spin = 0, left = 1; left > 0; spin++) {
    left = atomic.load<i32>(UNFINISHED);
    if (spin > SPINS && left > 0) atomic.wait<i32>(UNFINISHED, left, 50_000);
  }
}

/** Claims runs of tasks that shrink as they run out: long streams first, and an even finish. */
function work(): void {
  for (let left = atomic.load<i32>(UNCLAIMED); left > 0; left = atomic.load<i32>(UNCLAIMED)) {
    const count = max(1, left / (2 * threads));
    if (atomic.cmpxchg<i32>(UNCLAIMED, left, left - count) !== left) continue;
    // Read after the claim, which keeps the caller from going on to the next kernel.
    const kernel = load<i32>(KERNEL);
    const first = load<i32>(KERNEL, 4) - left;
    for (let task = first; task < first + count; task++) {
      if (kernel === MULTIPLY) multiplyGroup(product, task);
      else if (kernel === ATTEND) attend(attention, task, scores);
      else remember(attention, task);
    }
    atomic.sub<i32>(UNFINISHED, count);
  }
}
