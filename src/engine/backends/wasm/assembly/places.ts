// Fixed addresses in the shared memory, each on a cache line of its own. The caller's heap follows.
export const UNCLAIMED: usize = 64;
export const UNFINISHED: usize = 128;
export const SLEEPERS: usize = 192;
export const KERNEL: usize = 256;
export const ARGUMENTS: usize = 320;
/** A mask that is loaded, because V8 builds a constant again on each turn of a loop. */
export const UPPER_HALVES: usize = 512;
export const SHAPE: usize = 576;
export const HEAP: usize = 1024;
