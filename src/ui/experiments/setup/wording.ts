/** The readers name the command line's options in brackets; the form has controls for them. */
export function withoutFlags(message: string): string {
  return message.replace(/ \(--[a-z][a-z ,-]{0,40}\)/g, '');
}
