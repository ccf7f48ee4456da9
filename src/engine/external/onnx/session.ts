import { env, LogLevel, Tensor } from '@huggingface/transformers';
import type { InferenceSession, Tensor as OrtTensor } from 'onnxruntime-web';
import { range } from '../../runtime/decoder.ts';

export type { InferenceSession, OrtTensor };

/** A tensor of the class that the runtime in use expects, which differs between web and Node. */
export function tensor(
  type: OrtTensor.Type,
  data: OrtTensor.DataType,
  dims: readonly number[],
): OrtTensor {
  const wrapped = new Tensor(type as 'float32', data as Float32Array, [...dims]);
  return wrapped.ort_tensor as OrtTensor;
}

export function int64(values: number[], dims: number[]): OrtTensor {
  return tensor('int64', BigInt64Array.from(values, BigInt), dims);
}

/** Splits an array into views of equal length. */
export function split(values: Float32Array, parts: number): Float32Array[] {
  const length = values.length / parts;
  return range(0, parts).map((part) => values.subarray(part * length, (part + 1) * length));
}

export function pastNames(session: InferenceSession): string[] {
  return session.inputNames.filter((name) => /^past_key_values\.\d+\.(?:key|value)$/.test(name));
}

export function logitsOf(session: InferenceSession): InferenceSession.TensorValueMetadata | null {
  const logits = session.outputMetadata.find(({ name }) => name === 'logits');
  return logits?.isTensor ? logits : null;
}

/** Every file is on the device by now, so Transformers.js must neither fetch nor cache any. */
export function disableRemoteFiles(): void {
  Object.assign(env, {
    allowLocalModels: true,
    allowRemoteModels: false,
    useBrowserCache: false,
    useFSCache: false,
    useWasmCache: false,
    logLevel: LogLevel.NONE,
  });
}
