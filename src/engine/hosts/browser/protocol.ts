import type { FaultRecord } from '../../fault.ts';
import type {
  GenerateRequest,
  Generation,
  Message,
  ModelInfo,
  Prompt,
  RenderOptions,
  Scored,
  Token,
} from '../../model.ts';
import type { LoadProgress, ModelSpec } from '../../spec.ts';

export type WorkerEvent =
  | { type: 'progress'; progress: LoadProgress }
  | { type: 'token'; call: number; token: Token; sample: number }
  | { type: 'died'; fault: FaultRecord };

export interface Call {
  id: number;
  /** An abort that is sent after the call may arrive only once tokens have been written. */
  isAborted: boolean;
}

/**
 * What a model worker exposes through Comlink. Events travel on the same port as the replies, so a
 * call's tokens always arrive before its result.
 */
export interface ModelWorkerApi {
  load(spec: ModelSpec, hubUrl: string): Promise<ModelInfo>;
  render(messages: Message[], options?: RenderOptions): Promise<string>;
  tokenize(text: string): Promise<number[]>;
  generate(call: Call, request: GenerateRequest): Promise<Generation[]>;
  score(call: Call, prefix: Prompt, continuation: Prompt): Promise<Scored>;
  abort(call: number): void;
  holdBackground(held: boolean): void;
  forget(): Promise<void>;
  /** Resolves with the name of a Web Lock that the worker holds for as long as it lives. */
  lifeline(): Promise<string>;
}
