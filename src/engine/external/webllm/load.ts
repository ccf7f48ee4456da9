import type { AppConfig, MLCEngine } from '@mlc-ai/web-llm';
import { MLC_CONTEXT_LENGTH, mlcBuildOf, type MlcBuild } from './builds.ts';
import { MLC_CONFIG_FILE, mlcModelUrl, MlcStore } from './files.ts';
import type { ModelSpec, ProgressListener } from '../../spec.ts';
import { Fault, messageOf } from '../../fault.ts';
import { damaged } from '../../files/folder.ts';
import { Engine } from '../../runtime/engine.ts';
import { Scheduler } from '../../runtime/scheduler.ts';
import { Tokenizer } from '../../runtime/tokenizer.ts';
import { LogitTap, WebLlmDecoder } from './decoder.ts';
import { checkGpu, couldNotRun, OTHER_ROUTE, watchNextDevice } from './gpu.ts';
import { installBuild } from './install.ts';

export interface WebLlmPlatform {
  MLCEngine: typeof MLCEngine;
  hubUrl: string;
  onProgress: ProgressListener;
  /** Hears of a GPU failure at any time. The engine is of no use after one. */
  onFault(fault: Fault): void;
  /** See `Scheduler`. */
  yieldToEventLoop(): Promise<void>;
}

export async function loadWebLlm(spec: ModelSpec, platform: WebLlmPlatform): Promise<Engine> {
  const build = buildFor(spec);
  await checkGpu(build);
  const store = new MlcStore(build);
  const tap = new LogitTap();
  // Held until WebLLM has read the files: it would fetch, unchecked, any that went missing.
  const [tokenizer, engine] = await store.exclusively(async () => {
    await installBuild(store, platform.hubUrl, platform.onProgress);
    platform.onProgress({ phase: 'starting', done: 0, total: 0 });
    return [await openTokenizer(store), await start(build, tap, platform)] as const;
  });
  const info = {
    id: spec.id,
    revision: spec.revision,
    weightsChecksum: await store.weightsChecksum(),
    device: spec.device,
    precision: build.precision,
    parameters: build.parameters,
    contextLength: MLC_CONTEXT_LENGTH,
    batchSize: 1,
    ...tokenizer.traits,
  };
  return new Engine(
    info,
    tokenizer,
    new Scheduler(new WebLlmDecoder(engine, tap, tokenizer.size), platform.yieldToEventLoop),
  );
}

function appConfigOf(build: MlcBuild): AppConfig {
  const overrides = {
    context_window_size: MLC_CONTEXT_LENGTH,
    // For the draw that we ignore: it fails where any of these is missing, and penalties cost time.
    temperature: 1,
    top_p: 1,
    repetition_penalty: 1,
    frequency_penalty: 0,
    presence_penalty: 0,
  };
  const record = { model_id: build.id, model: mlcModelUrl(build), model_lib: build.libraryUrl };
  return { cacheBackend: 'cache', model_list: [{ ...record, overrides }] };
}

function buildFor({ id, revision, device }: ModelSpec): MlcBuild {
  const build = mlcBuildOf(id);
  if (device !== 'webgpu') {
    throw new Fault(
      'unsupported-model',
      `${id} runs only on a GPU. Choose the GPU, or ${OTHER_ROUTE}.`,
    );
  }
  if (revision !== 'main') {
    throw new Fault(
      'unsupported-model',
      `WebLLM's library for ${id} is made for its revision main. Leave out @${revision}.`,
    );
  }
  return build;
}

async function start(build: MlcBuild, tap: LogitTap, platform: WebLlmPlatform): Promise<MLCEngine> {
  const engine = new platform.MLCEngine({
    appConfig: appConfigOf(build),
    logitProcessorRegistry: new Map([[build.id, tap]]),
  });
  watchNextDevice(platform.onFault);
  await engine.reload(build.id).catch((error: unknown) => {
    throw couldNotRun(`WebLLM could not start ${build.id}`, messageOf(error));
  });
  return engine;
}

/** WebLLM lends out neither its tokenizer nor its chat template, so we read the same files. */
async function openTokenizer(store: MlcStore): Promise<Tokenizer> {
  const [definition, settings, config] = await Promise.all(
    ['tokenizer.json', 'tokenizer_config.json', MLC_CONFIG_FILE].map(async (file) =>
      (await store.get(file))?.json(),
    ),
  );
  // WebLLM stops on its template's ids. It never reads `eos_token_id`, which may be a mere default.
  const stopIds = config.conv_config?.stop_token_ids ?? config.conv_template?.stop_token_ids;
  try {
    const endIds = [stopIds?.length ? stopIds : config.eos_token_id];
    return new Tokenizer({ definition, settings, endIds });
  } catch (error) {
    await store.remove('tokenizer.json');
    throw damaged('tokenizer.json', messageOf(error));
  }
}
