import { loadAddon } from '../../native/addon.ts';
import { ADDON_FILE } from '../paths.ts';

export const addon = loadAddon(ADDON_FILE);
