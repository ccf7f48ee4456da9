import { readiness } from './readiness.svelte.ts';
import { controllingBuild, isThisBuild, register, tell, whenControlled } from './service.ts';
import { offerUpdates } from './updates.ts';

/** Keeps the app on this device, and up to date. */
export async function keepForOffline(): Promise<void> {
  const registration = await register();
  if (!registration) return;
  offerUpdates(registration);
  await whenControlled();
  readiness.followWithEmbedder();
  await readiness.storeApp();
  const app = await controllingBuild();
  if (app && isThisBuild(app)) tell(registration.active, 'TIDY');
}
