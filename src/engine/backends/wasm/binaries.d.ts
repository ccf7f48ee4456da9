// scripts/assembly.js makes binaries.js from assembly/. Each is a WebAssembly module in base64.
export const dot: string;
export const relaxed: string;
export const plain: string;
export const quantiser: string;
