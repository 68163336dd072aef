/** Zod tries `new Function` as each schema is built, which the page's security policy forbids. */
import { config } from 'zod';

config({ jitless: true });
