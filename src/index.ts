export { Fault, type FaultCode } from './engine/fault.ts';
export { loadModel } from './engine/load-model.ts';
export type {
  Embedder,
  LanguageModel,
  Message,
  Model,
  ModelInfo,
  Precision,
  Sampling,
  Token,
} from './engine/model.ts';
export type { LoadOptions, LoadProgress } from './engine/spec.ts';
export type { AssistantOptions, ReplyOptions } from './reflection/assistant-options.ts';
export { createAssistant, type Assistant } from './reflection/assistant.ts';
export { check, type CheckOptions } from './reflection/checks/check-answer.ts';
export type { CustomCheck, CustomFinding } from './reflection/checks/custom.ts';
export type { HouseRules } from './reflection/settings.ts';
export type { Reply, ReplyEvent, ReplyResult } from './reflection/reply-stream.ts';
export {
  openShelf,
  type ArchiveSource,
  type Correction,
  type MemorySearch,
  type Source,
  type SourceSearch,
} from './reflection/retrieval/lookup.ts';
export type { Shelf } from './reflection/retrieval/shelf.ts';
export type { Session } from './reflection/session.ts';
export type { CustomStrategy } from './reflection/strategy.ts';
export {
  fullText,
  offeredIn,
  type Confidence,
  type Finding,
  type Outcome,
  type Stage,
  type Trace,
} from './reflection/trace.ts';
