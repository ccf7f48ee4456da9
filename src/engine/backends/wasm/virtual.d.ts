/** Made from assembly/ by scripts/assembly.js. */
declare module 'virtual:kernels' {
  export const relaxed: Uint8Array<ArrayBuffer>;
  export const plain: Uint8Array<ArrayBuffer>;
}
