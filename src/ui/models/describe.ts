import { isServerReference } from '../../engine/external/openai/reference.ts';
import { findListed, type Evidence, type Variant } from '../../engine/catalogue.ts';
import type { DeviceProfile } from '../../engine/hosts/browser/device.ts';
import type { StoredModel } from '../../engine/hosts/browser/stored-models.ts';
import type { Precision } from '../../engine/model.ts';
import { isFolderId, splitBase, type ModelSpec } from '../../engine/spec.ts';
import { agreementOf, describeRounding } from '../../engine/weights/agreement.ts';
import { formatBytes } from '../../store/bytes.ts';
import { engineOf, processorOf, tokensPerSecond } from '../../store/models/fit.ts';
import type { Offer } from '../../store/models/offers.ts';
import { formatAmount } from '../format.ts';

const PRECISION_NAMES: Record<Precision, string> = {
  f32: 'exact weights',
  f16: 'half precision',
  q8: '8-bit weights',
  q6: '6-bit weights',
  q5: '5-bit weights',
  q4: '4-bit weights',
  q4f16: '4-bit weights, half precision',
  unknown: 'unknown precision',
};

const EVIDENCE: Record<Evidence, string> = {
  matched: 'Tested: it gives the same tokens and doubt as the original.',
  run: 'Tested: we have run this model.',
  family: 'Partly tested: we run tiny models of its family, but have never downloaded this one.',
  none: 'Untested: we have never run this build.',
};

/** Gives a phrase such as "WebLLM on the GPU, 4-bit weights". `loaded` is the precision of a spec that names none. */
export function describeRoute(spec: ModelSpec, loaded: Precision | null = null): string {
  if (spec.device === 'server') return 'A server on this device';
  const variant = findListed(spec)?.variant;
  const precision = variant?.precision ?? spec.precision ?? loaded;
  const weights = precision ? `, ${PRECISION_NAMES[precision]}` : '';
  const isRoundedHere = variant?.source === 'checkpoint' && precision !== 'f32';
  return `${engineOf(spec)} on the ${processorOf(spec)}${weights}${isRoundedHere ? ' made from the original' : ''}`;
}

export function describeEvidence({ evidence, spec, precision }: Variant): string {
  const isOnOurGpuCode = spec.device === 'webgpu' && evidence !== 'none';
  return [
    EVIDENCE[evidence],
    isOnOurGpuCode && 'Our GPU code is tested only on an imitated GPU.',
    precision !== 'f32' && describeRounding(agreementOf(spec.id, precision)),
  ]
    .filter(Boolean)
    .join(' ');
}

/** Says where a model from outside the catalogue comes from. */
export function describeOrigin({ id, revision }: ModelSpec, copy: StoredModel | null): string {
  if (isServerReference(id)) return `At ${id.split('#')[0]}`;
  const [version] = splitBase(revision);
  const own = isFolderId(id)
    ? `From a ${copy?.route === 'gguf' ? 'GGUF file' : 'folder'}, version ${version}`
    : `${id}${version === 'main' ? '' : `@${version}`}, from the hub`;
  return copy?.base ? `${own}: an adapter on ${copy.base.id}` : own;
}

/** Lists an offer's download, memory, speed and licence. */
export function factsOf(offer: Offer, profile: DeviceProfile): string[] {
  const { variant, model, obstacle } = offer;
  const speed = (variant && tokensPerSecond(variant, profile)) ?? 0;
  return [
    describeDownload(offer),
    variant && `${formatBytes(variant.memoryBytes)} of memory`,
    speed >= 1 &&
      !obstacle?.isBlocking &&
      `about ${formatAmount(Math.round(speed))} tokens a second`,
    model?.licence,
  ].filter((fact) => typeof fact === 'string');
}

function describeDownload({ copy, variant }: Offer): string | null {
  if (copy?.state === 'ready') return 'On this device';
  if (copy?.download)
    return `${formatBytes(copy.download.total - copy.download.done)} still to download`;
  return variant && `${formatBytes(variant.downloadBytes)} download`;
}
