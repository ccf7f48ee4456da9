/** Begins the end of a shared link. With nothing after it, the page takes a file. */
export const SHARED = 'shared-';
