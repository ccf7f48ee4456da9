// Isolation from other origins, for threads and by a content policy. On any other host, the service
// worker adds the same headers.
export { APP_HEADERS as ISOLATION_HEADERS } from '../../src/offline/headers.ts';
