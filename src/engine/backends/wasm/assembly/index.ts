// Work is shared out as tasks that any thread may claim. The caller takes them too, and waits for
// tasks and not for threads, so a thread that is asleep or has lost its core holds nothing up.
import {
  dotOfHighCodes,
  FAILED,
  JOB,
  SLEEPERS,
  UNCLAIMED,
  UNFINISHED,
  writeConstants,
} from './addresses';
import { attend, Attention, writeKv } from './attention';
import { multiply, Product } from './matmul';
import { Packing, packPanel } from './pack';
import { add, embed, glu, lora, quantise, rmsNorm, rope, RowOp, selectRow } from './rows';

export { ABSURD_SCALE, HEAP } from './addresses';
export { panelBytes } from './formats';
export { TOKEN_STRIDE } from './activations';
export { likeliest, moments } from './logits';

// kernels.ts has the same list.
enum Kernel {
  Pack,
  Multiply,
  WriteKv,
  Attend,
  Embed,
  RmsNorm,
  Rope,
  Silu,
  Gelu,
  Add,
  Lora,
  Select,
  Quantise,
}

// The spin is longer than the gaps within a pass, and far shorter than a pass.
const SPINS = 200_000;
// A task takes milliseconds. These naps of 1 ms are counted, since a clock runs on while a laptop sleeps.
const MAX_NAPS = 30_000;

let scratch: usize = 0;
let threads = 1;

/** Each thread has an instance of its own, with scratch memory of its own. */
export function join(ownScratch: usize, threadCount: i32): void {
  scratch = ownScratch;
  threads = threadCount;
  writeConstants();
}

/** Does the tasks that there are, and then waits for more. */
export function help(): void {
  work();
  for (let spin = 0; spin < SPINS; spin++) if (atomic.load<i32>(UNCLAIMED) > 0) return;
  atomic.add<i32>(SLEEPERS, 1);
  atomic.wait<i32>(UNCLAIMED, 0, -1);
  atomic.sub<i32>(SLEEPERS, 1);
}

/** Reports that a helper thread has trapped, and so will never finish its tasks. */
export function fail(): void {
  atomic.store<i32>(FAILED, 1);
}

/** Returns false where a helper has trapped or died. The memory is of no use after that. */
export function run(kernel: Kernel, job: usize, tasks: i32, rows: usize): bool {
  if (tasks === 1) {
    perform(kernel, job, 0, rows);
    return true;
  }
  store<i32>(JOB, kernel);
  store<usize>(JOB, job, 4);
  store<i32>(JOB, tasks, 8);
  store<usize>(JOB, rows, 12);
  atomic.store<i32>(UNFINISHED, tasks);
  atomic.store<i32>(UNCLAIMED, tasks);
  if (atomic.load<i32>(SLEEPERS) > 0) atomic.notify(UNCLAIMED, threads);
  work();
  for (let spin = 0, left = 1; left > 0; spin++) {
    left = atomic.load<i32>(UNFINISHED);
    if (spin < SPINS || left === 0) continue;
    if (atomic.load<i32>(FAILED) || spin > SPINS + MAX_NAPS) return false;
    atomic.wait<i32>(UNFINISHED, left, 1_000_000);
  }
  return true;
}

/** Whether the 32-bit dot product is one instruction. Where V8 makes it of three, they saturate. */
export function hasDotInstruction(): bool {
  return dotOfHighCodes() === 4 * 127 * 255 || dotOfHighCodes() === -4 * 127;
}

/** Claims runs of tasks that shrink as they run out: long streams first, and an even finish. */
function work(): void {
  for (let left = atomic.load<i32>(UNCLAIMED); left > 0; left = atomic.load<i32>(UNCLAIMED)) {
    const count = max(1, left / (2 * threads));
    if (atomic.cmpxchg<i32>(UNCLAIMED, left, left - count) !== left) continue;
    // Read after the claim, which keeps the caller from going on to the next kernel.
    const first = load<i32>(JOB, 8) - left;
    for (let task = first; task < first + count; task++) {
      perform(load<i32>(JOB), load<usize>(JOB, 4), task, load<usize>(JOB, 12));
    }
    if (atomic.sub<i32>(UNFINISHED, count) === count) atomic.notify(UNFINISHED, 1);
  }
}

function perform(kernel: Kernel, job: usize, task: usize, rows: usize): void {
  const op = changetype<RowOp>(job);
  if (kernel === Kernel.Multiply) multiply(changetype<Product>(job), task, rows, scratch);
  else if (kernel === Kernel.Attend) attend(changetype<Attention>(job), task, scratch);
  else if (kernel === Kernel.WriteKv) writeKv(changetype<Attention>(job), task, rows);
  else if (kernel === Kernel.Pack) packPanel(changetype<Packing>(job), task, scratch);
  else if (kernel === Kernel.Embed) embed(op, task, scratch);
  else if (kernel === Kernel.RmsNorm) rmsNorm(op, task);
  else if (kernel === Kernel.Rope) rope(op, task);
  else if (kernel === Kernel.Add) add(op, task);
  else if (kernel === Kernel.Lora) lora(op, task);
  else if (kernel === Kernel.Select) selectRow(op, task);
  else if (kernel === Kernel.Quantise) quantise(op, task);
  else glu(op, task, kernel === Kernel.Gelu);
}
