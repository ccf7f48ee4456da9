import type { ModelSpec } from '../spec.ts';
import { assembleEngine, openParts } from '../assemble.ts';
import { readArchitecture } from '../convert/architecture.ts';
import type { Installation } from '../files/install.ts';
import type { DecoderLimits } from '../runtime/decoder.ts';
import type { Engine } from '../runtime/engine.ts';
import type { Backend, BackendPlan } from '../backends/backend.ts';
import { PagedDecoder } from '../runtime/paged-decoder.ts';
import { openWeights } from './weights.ts';

export interface KernelPlatform {
  createBackend(plan: BackendPlan): Promise<Backend>;
  /** See `Scheduler`. */
  yieldToEventLoop(): Promise<void>;
}

const CPU_LIMITS: DecoderLimits = { rows: 8, chunk: 32, guesses: 7, cacheBytes: 2 ** 29 };
const GPU_LIMITS: DecoderLimits = { rows: 8, chunk: 128, guesses: 7, cacheBytes: 2 ** 30 };
// The budget grows to hold this many, or a large model could not read a conversation.
const MIN_CACHED_TOKENS = 2048;

/** Runs a converted checkpoint on our own kernels. */
export async function loadKernelEngine(
  spec: ModelSpec,
  installation: Installation,
  platform: KernelPlatform,
): Promise<Engine> {
  const parts = await openParts(installation);
  const shape = readArchitecture(parts.config);
  const bytesPerToken = 4 * 2 * shape.layers * shape.kvHeads * shape.headSize;
  const limits = { ...(spec.device === 'webgpu' ? GPU_LIMITS : CPU_LIMITS) };
  limits.cacheBytes = Math.max(limits.cacheBytes, MIN_CACHED_TOKENS * bytesPerToken);
  const backend = await platform.createBackend({
    weights: await openWeights(installation.folder, shape),
    vocabulary: Math.min(parts.tokenizer.size, shape.vocabulary),
    // The scheduler adds a prompt's last token to the chunk before it.
    passTokens: limits.chunk + 1,
    contextLength: shape.contextLength,
  });
  const decoder = new PagedDecoder(backend, limits, bytesPerToken);
  return assembleEngine(spec, parts, decoder, platform.yieldToEventLoop);
}
