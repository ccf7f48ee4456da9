// At four bytes each, well within the 255 that file systems allow.
const MOST_CHARACTERS = 50;

/** The title's words, in any script. The first word keeps it from being a reserved name such as CON. */
export function fileNameOf(title: string, extension: string): string {
  const words =
    title
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const stem = [...['chat', ...words].join('-')].slice(0, MOST_CHARACTERS).join('');
  return `${stem.replace(/-$/, '')}.${extension}`;
}
