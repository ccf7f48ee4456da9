import { env, LogLevel } from '@huggingface/transformers';

/** Every file is on the device by now, so Transformers.js must neither fetch nor cache any. */
export function keepLibraryLocal(): void {
  Object.assign(env, {
    allowLocalModels: true,
    allowRemoteModels: false,
    useBrowserCache: false,
    useFSCache: false,
    useWasmCache: false,
    logLevel: LogLevel.NONE,
  });
}
