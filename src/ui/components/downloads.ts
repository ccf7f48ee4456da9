import type { ExportFile } from '../../lab/runs/export.ts';

const KEEP_ADDRESS_MS = 60_000;

/** Hands a file to the browser's downloads. */
export function saveFile(name: string, content: Blob): void {
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_ADDRESS_MS);
}

// Enough for print.
const PNG_SCALE = 3;

/** Saves one file as it is, and several as a ZIP archive. The format `png` takes SVG files. */
export async function download(stem: string, format: string, files: ExportFile[]): Promise<void> {
  const made: File[] = [];
  for (const file of files) made.push(format === 'png' ? await asPng(file) : asText(file));
  if (made.length === 1) saveFile(`${stem}-${made[0].name}`, made[0]);
  else saveFile(`${stem}-${format}.zip`, await zipped(made));
}

function asText({ name, type, text }: ExportFile): File {
  return new File([text], name, { type });
}

async function asPng(svg: ExportFile): Promise<File> {
  const image = new Image();
  image.src = URL.createObjectURL(asText(svg));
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
  const { zipSync } = await import('fflate');
  const archive = zipSync(Object.fromEntries(entries), { level: 1 });
  return new Blob([archive as Uint8Array<ArrayBuffer>], { type: 'application/zip' });
}
