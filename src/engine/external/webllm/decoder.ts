import type { LogitProcessor, MLCEngineInterface } from '@mlc-ai/web-llm';
import { sharedLength } from '../../prefix.ts';
import { chooseEach, type Choice } from '../../runtime/sampler.ts';
import type { Decoder, DecoderLimits, Feed, Sequence } from '../../runtime/decoder.ts';

/** Takes each pass's raw logits out of WebLLM. It must be registered before the model loads. */
export class LogitTap implements LogitProcessor {
  logits: Float32Array = new Float32Array();
  private decoy: Float32Array | undefined;

  processLogits(logits: Float32Array): Float32Array {
    this.logits = logits;
    // WebLLM draws a token that we ignore. From NaN it would fail to, and so hide the real cause.
    return (this.decoy ??= new Float32Array(logits.length).fill(100, 0, 1));
  }

  processSampledToken(): void {}

  resetState(): void {}
}

/**
 * Drives WebLLM's one cache, which can be extended or emptied but never cut. The scheduler runs
 * one row at a time, which makes up for the lock that `forwardTokensAndSample` does not take.
 */
export class WebLlmDecoder implements Decoder {
  // The cache is allocated whole when the model loads, so it has no budget to keep to.
  readonly limits: DecoderLimits = { rows: 1, chunk: 256, cacheBytes: 0, lastLogitsOnly: true };
  readonly bytesPerToken = 0;
  private readonly engine: MLCEngineInterface;
  private readonly tap: LogitTap;
  private readonly vocabulary: number;
  /** The ids in WebLLM's cache. The tap holds the logits that follow the last of them. */
  private held: number[] = [];
  private isReusable = true;
  private owner: Sequence = { ids: [] };

  constructor(engine: MLCEngineInterface, tap: LogitTap, vocabulary: number) {
    this.vocabulary = vocabulary;
    this.engine = engine;
    this.tap = tap;
  }

  async open(prompt: number[]): Promise<Sequence> {
    this.owner.ids.length = 0;
    if (!this.isReusable || sharedLength(this.held, prompt) < this.held.length) {
      await this.engine.resetChat();
      this.held = [];
      this.isReusable = true;
    }
    this.owner = { ids: this.held.slice(0, prompt.length - 1) };
    return this.owner;
  }

  async forward([{ sequence: row, ids, draws }]: Feed[]): Promise<Choice[][]> {
    row.ids.push(...ids);
    // No ids are unread if the prompt is just what the cache holds, as when several replies to it
    // are scored.
    const unread = row.ids.slice(this.held.length);
    if (unread.length > 0) {
      this.held.push(...unread);
      await this.engine
        .forwardTokensAndSample(unread, unread.length > 1)
        .catch((error: unknown) => {
          // There is no telling how many of them reached the cache.
          this.forget();
          throw error;
        });
    }
    return [chooseEach([this.tap.logits], draws, this.vocabulary)];
  }

  close(): void {}

  forget(): void {
    this.isReusable = false;
  }
}
