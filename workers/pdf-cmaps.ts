// All in one script, so that they are one file to keep for offline use, and none is fetched by a
// name that would tell the host what script a document is in.
const MAPS = import.meta.glob<string>('../../../node_modules/pdfjs-dist/cmaps/*.bcmap', {
  query: '?url&inline',
  import: 'default',
  eager: true,
  exhaustive: true,
});

export function cMapNamed(name: string): Uint8Array {
  const address = Object.entries(MAPS).find(([path]) => path.endsWith(`/${name}`))?.[1];
  if (!address) throw new Error(`PDF.js has no character map ${name}.`);
  return Uint8Array.from(atob(address.split(',')[1]), (byte) => byte.charCodeAt(0));
}
