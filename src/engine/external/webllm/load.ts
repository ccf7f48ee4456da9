import type { AppConfig, MLCEngine } from '@mlc-ai/web-llm';
import { requestAdapter } from '../../backends/webgpu/adapter.ts';
import { briefly, Fault, messageOf } from '../../fault.ts';
import { damaged } from '../../files/folder.ts';
import { Engine } from '../../runtime/engine.ts';
import { Scheduler } from '../../runtime/scheduler.ts';
import { Tokenizer } from '../../runtime/tokenizer.ts';
import type { ModelSpec, ProgressListener } from '../../spec.ts';
import { MLC_BUILDS, MLC_CONTEXT_LENGTH, mlcBuildOf, type MlcBuild } from './builds.ts';
import { LogitTap, WebLlmDecoder } from './decoder.ts';
import { installBuild } from './install.ts';
import { MLC_CONFIG_FILE, mlcModelUrl, MlcStore } from './store.ts';

const ALTERNATIVE = 'an ONNX model, which can also run on the CPU';

// WebLLM asks for these itself, but only once it has its library.
const MIN_LIMITS = {
  maxStorageBuffersPerShaderStage: 10,
  maxComputeWorkgroupStorageSize: 32 * 2 ** 10,
} as const;

/** Refuses a build that this GPU cannot run, while nothing has been downloaded. */
async function checkGpu(build: MlcBuild): Promise<void> {
  const refusal = (cause: string, instead = ALTERNATIVE): Fault =>
    new Fault('unsupported-model', `${build.id} cannot run here: ${cause}. Choose ${instead}.`);
  const adapter = await requestAdapter();
  if (!adapter) throw refusal('WebLLM needs a GPU, and this browser offers none');
  for (const [name, min] of Object.entries(MIN_LIMITS)) {
    const offered = adapter.limits[name as keyof typeof MIN_LIMITS];
    if (offered < min) throw refusal(`WebLLM needs ${name} of ${min}, and this GPU has ${offered}`);
  }
  if (build.needsF16 && !adapter.features.has('shader-f16')) {
    const twin = MLC_BUILDS.find(({ id }) => id === build.id.replace('f16', 'f32'));
    throw refusal('this GPU lacks shader-f16', twin?.id);
  }
}

/**
 * WebLLM keeps its device to itself, and only logs that it was lost or that an operation failed.
 * So we see the device on its way there. The worker holds one model, and nothing else that asks.
 */
function watchNextDevice(onFault: (fault: Fault) => void): void {
  const { prototype } = GPUAdapter;
  const { requestDevice } = prototype;
  const fail = (cause: string): void => onFault(couldNotRun('The GPU failed', cause));
  prototype.requestDevice = async function (descriptor) {
    prototype.requestDevice = requestDevice;
    const device = await requestDevice.call(this, descriptor);
    // WebLLM itself destroys the device when an allocation fails.
    void device.lost.then(({ reason, message }) =>
      fail(reason === 'destroyed' ? 'it ran out of memory' : message || 'the device was lost'),
    );
    device.addEventListener('uncapturederror', ({ error }) => fail(error.message));
    return device;
  };
}

function couldNotRun(what: string, cause: string): Fault {
  const brief = briefly(cause);
  return new Fault('engine-died', `${what} (${brief}). Choose a smaller build, or ${ALTERNATIVE}.`);
}

interface WebLlmPlatform {
  MLCEngine: typeof MLCEngine;
  hubUrl: string;
  onProgress: ProgressListener;
  /** This is called when the GPU fails, at any time. The engine is of no use after one. */
  onFault(fault: Fault): void;
  /** See `Scheduler`. */
  yieldToEventLoop(): Promise<void>;
}

export async function loadWebLlm(spec: ModelSpec, platform: WebLlmPlatform): Promise<Engine> {
  const build = buildFor(spec);
  await checkGpu(build);
  const store = new MlcStore(build);
  const tap = new LogitTap();
  // The lock is held until WebLLM has read the files: it would fetch, unchecked, any that went missing.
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
    // These are for WebLLM's own sampling, which we ignore. It fails where any of these is missing,
    // and penalties cost time.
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
      `${id} runs only on a GPU. Choose the GPU, or ${ALTERNATIVE}.`,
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
