import type { ExportFile } from '../../lab/runs/export.ts';

const REVOKE_DELAY_MS = 60_000;

/** Three times the screen resolution is enough for print. */
const PNG_SCALE = 3;

/** Hands a file to the browser's downloads. */
export function saveFile(name: string, content: Blob): void {
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_DELAY_MS);
}

/** Saves one file as it is, and several as a ZIP archive. The format `png` takes SVG files. */
export async function download(stem: string, format: string, files: ExportFile[]): Promise<void> {
  const outputs: File[] = [];
  for (const file of files) outputs.push(format === 'png' ? await asPng(file) : asText(file));
  if (outputs.length === 1) saveFile(`${stem}-${outputs[0].name}`, outputs[0]);
  else saveFile(`${stem}-${format}.zip`, await zipped(outputs));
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
