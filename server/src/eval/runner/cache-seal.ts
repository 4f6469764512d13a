import { createHmac, randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible } from '../../base/errors';
import { userFolder } from '../../base/user-folder';

const SECRET_BYTES = 32;
export const SEAL_LENGTH = 32;

/** Where no secret can be kept, one that lasts for this process makes every older entry a miss. */
function userSecret(): Buffer {
  const fresh = randomBytes(SECRET_BYTES);
  const kept = ifPossible(() => {
    const folder = userFolder(process.env);
    const path = join(folder, 'cache-secret');
    if (statSync(path, { throwIfNoEntry: false })?.size !== SECRET_BYTES) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, fresh, { mode: 0o600 });
    }
    return readFileSync(path);
  });
  return kept?.length === SECRET_BYTES ? kept : fresh;
}

/** Gives seals that only this user makes, and only in this folder, so a cache that came with a project bears none. */
export function sealerFor(root: string): (text: string) => string {
  const secret = userSecret();
  return (text) => createHmac('sha256', secret).update(`${root}\0${text}`).digest('hex').slice(0, SEAL_LENGTH);
}
