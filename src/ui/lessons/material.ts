import { loadRecordings } from '../recorded/index.ts';
import { loadProbeRecordings } from '../recorded/probes.ts';
import type { Material } from './lesson.ts';

export async function loadMaterial(): Promise<Material> {
  const [[repaired, doubted, sure], probes] = await Promise.all([
    loadRecordings(),
    loadProbeRecordings(),
  ]);
  return { ...probes, replies: { repaired, doubted, sure } };
}
