// PDF.js's character maps, bundled as one script. That makes them one file to keep offline, and no
// request names a map, which would tell the host what language a document is in.
const MAPS = import.meta.glob<string>('../node_modules/pdfjs-dist/cmaps/*.bcmap', {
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
