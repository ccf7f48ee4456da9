const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** Formats a size in decimal units, as the hub lists files: 270 MB, 1.2 GB. */
export function formatBytes(bytes: number): string {
  let unit = 0;
  while (unit < UNITS.length - 1 && bytes / 1000 ** unit >= 999.5) unit++;
  const amount = bytes / 1000 ** unit;
  return `${amount < 9.95 ? Number(amount.toFixed(1)) : Math.round(amount)} ${UNITS[unit]}`;
}
