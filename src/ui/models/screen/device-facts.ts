import {
  WEBLLM_NEEDS,
  webLlmBufferBytes,
  type Adapter,
  type DeviceProfile,
} from '../../../engine/hosts/browser/device.ts';
import { formatBytes } from '../../../store/bytes.ts';
import { memoryBudget, webLlmShortfall, type Situation } from '../../../store/models/fit.ts';
import { formatAmount } from '../../format.ts';

interface DeviceFact {
  label: string;
  value: string;
  meaning: string;
}

/** Lists what the browser reports about this device, and what each fact means for running models. */
export function deviceFacts({ profile, freeBytes }: Situation): DeviceFact[] {
  const { adapter } = profile;
  return [
    { label: 'GPU', value: adapter?.name ?? 'None', meaning: meaningOfGpu(profile) },
    ...(adapter && !adapter.isSoftware ? limitsOf(adapter) : []),
    { label: 'Threads', value: String(profile.threads), meaning: meaningOfThreads(profile) },
    memoryFact(profile),
    {
      label: 'Free storage',
      value: freeBytes === null ? 'Not told' : formatBytes(freeBytes),
      meaning: 'What the browser lets this site add. A model takes no more than its download.',
    },
  ];
}

function meaningOfGpu({ hasWebGpu, adapter, gpu }: DeviceProfile): string {
  if (!hasWebGpu) return 'This browser has no WebGPU, so models run on the CPU.';
  if (!adapter) {
    return 'This browser has WebGPU but offers no GPU, so models run on the CPU. Graphics acceleration may be off in its settings.';
  }
  if (adapter.isSoftware) {
    return 'This is software that imitates a GPU. It is far slower than using the CPU directly, so it counts as none.';
  }
  return gpu
    ? 'Models run on it, so they can be larger and quicker than on the CPU.'
    : 'You have chosen the CPU, so no model uses it.';
}

function limitsOf(adapter: Adapter): DeviceFact[] {
  const { f16, maxBufferBytes, storageBuffers, workgroupBytes } = adapter;
  const shortfall = webLlmShortfall(adapter);
  return [
    {
      label: 'Half precision',
      value: f16 ? 'Has shader-f16' : 'Lacks shader-f16',
      meaning: f16
        ? 'It can also run the WebLLM builds and ONNX exports that compute in 16 bits.'
        : 'Second Thought’s engine does not need it. Some WebLLM builds and ONNX exports do.',
    },
    {
      label: 'Largest buffer',
      value: formatBytes(maxBufferBytes),
      meaning: `The largest table of an ONNX export must fit in one, and that of a WebLLM build in ${formatBytes(webLlmBufferBytes(adapter))}.`,
    },
    {
      label: 'Shader limits',
      value: `${storageBuffers} storage buffers, ${workgroupBytes / 1024} KiB of workgroup storage`,
      meaning: shortfall
        ? `${shortfall} Only Second Thought’s engine can use it.`
        : `Enough for WebLLM, which needs ${WEBLLM_NEEDS.storageBuffers} and ${WEBLLM_NEEDS.workgroupBytes / 1024} KiB.`,
    },
  ];
}

function meaningOfThreads({ threads, isolated }: DeviceProfile): string {
  if (!isolated) {
    return 'The browser allows only one, because this page is not cross-origin isolated. That about halves a model’s speed on the CPU. A reload may mend it.';
  }
  return threads === 1
    ? 'The browser reports only one processor core.'
    : 'A model on the CPU shares its work among them.';
}

function memoryFact(profile: DeviceProfile): DeviceFact {
  const { memoryGb } = profile;
  const source =
    memoryGb === null
      ? 'That is a guess for a device of this kind'
      : 'The browser’s figure is rough and may be capped';
  return {
    label: 'Memory',
    value: memoryGb === null ? 'Not told' : `${formatAmount(memoryGb)} GB`,
    meaning: `The model and its critic may take about ${formatBytes(memoryBudget(profile))} together. ${source}, and a GPU’s own memory is never told, so you can overrule it.`,
  };
}
