import { layout } from '../shell/navigation.svelte.ts';

let handed: File[] = [];

/** By its name alone. Ollama names a GGUF file by its hash. */
export function isModelFile({ name }: File): boolean {
  return /\.gguf$|^sha256-[0-9a-f]{64}$/i.test(name);
}

/** Opens the chat's model dialog, which copies these files and then loads them. */
export function openModelFiles(files: File[]): void {
  handed = files;
  layout.dialog = 'models';
}

export function takeModelFiles(): File[] {
  return handed.splice(0);
}
