import { zipSync } from 'fflate';
import { slug, type ExportFile } from '../../../formats/results/export.ts';
import { EXPORTS } from '../../../formats/results/index.ts';
import { svgExport } from '../../../formats/results/svg.ts';
import { titleOf } from '../../../lab/experiment/experiment.ts';
import type { Findings } from './findings.ts';

// Enough for print.
const PNG_SCALE = 3;
const KEEP_ADDRESS_MS = 60_000;

export const DOWNLOADS = [
  ...EXPORTS.map((format) => ({ ...format, toFile: asText })),
  { ...svgExport, id: 'png', label: 'Charts as PNG', toFile: asPng },
];

/** Saves one file as it is, and several as a ZIP archive. */
export async function download(
  { id, files, toFile }: (typeof DOWNLOADS)[number],
  { experiment, results, summary }: Findings,
): Promise<void> {
  const made: File[] = [];
  for (const file of files(experiment, results, summary)) made.push(await toFile(file));
  const stem = slug(titleOf(experiment));
  const link = document.createElement('a');
  link.download = made.length === 1 ? `${stem}-${made[0].name}` : `${stem}-${id}.zip`;
  link.href = URL.createObjectURL(made.length === 1 ? made[0] : await zipped(made));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_ADDRESS_MS);
}

async function asText({ name, type, text }: ExportFile): Promise<File> {
  return new File([text], name, { type });
}

async function asPng(svg: ExportFile): Promise<File> {
  const image = new Image();
  image.src = URL.createObjectURL(await asText(svg));
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
    canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
    return new File([await canvas.convertToBlob()], svg.name.replace(/svg$/, 'png'));
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

async function zipped(files: File[]): Promise<Blob> {
  const entries = await Promise.all(
    files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]),
  );
  const archive = zipSync(Object.fromEntries(entries), { level: 1 });
  return new Blob([archive as Uint8Array<ArrayBuffer>], { type: 'application/zip' });
}
