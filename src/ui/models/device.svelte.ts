import { offersFor, type ModelOffer } from '../../models/catalogue.ts';
import { detectDevice, type DeviceProfile } from '../../models/device.ts';

let profile = $state.raw<DeviceProfile | null>(null);
void detectDevice().then((detected) => (profile = detected));

/** Null and empty for the moment that detection takes. */
export const device = {
  get profile(): DeviceProfile | null {
    return profile;
  },
  get offers(): ModelOffer[] {
    return profile ? offersFor(profile) : [];
  },
};
