/** One file of a build, as the build lists it for the service worker. */
export interface AppFile {
  /** Relative to the page. */
  url: string;
  /** A hash of its content; null where its name holds one. */
  revision: string | null;
  /** Not known for the web manifest. */
  bytes?: number;
}

/** The service worker answers here with the files of its build. No server does. */
export const FILE_LIST_PATH = 'app-files.json';

export interface ServiceMessage {
  /**
   * `SKIP_WAITING` takes an update; pages of every earlier version send it under that name. `CLAIM`
   * takes control of a page after a hard reload. `TIDY` drops the files of other versions.
   */
  type: 'SKIP_WAITING' | 'CLAIM' | 'TIDY';
}
