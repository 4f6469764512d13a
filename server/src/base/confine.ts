import { lstatSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ifPossible, InputError } from './errors';
import { displayPath, isInside, portablePath } from './files';

const CREDENTIAL_FOLDER = /(^|\/)\.(git|hg|svn|ssh|gnupg|aws|azure|kube|docker|config\/(gcloud|gh))(\/|$)/i;
const CREDENTIAL_NAMES = [
  /\.env[^/]*|[^/]*\.env|\.dev\.vars[^/]*|\.?mcp\.json|local\.settings\.json/,
  /[._]netrc|\.(npmrc|yarnrc(\.yml)?|pypirc|pgpass|htpasswd|git-credentials|vault-token)/,
  /id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[^/]*\.(pem|key|p12|pfx|jks|keystore|tfvars|tfstate)/,
  /\.?(credentials|secrets)(\.(json|ya?ml|toml|ini|txt))?|(service[-_]account|client_secret)[^/]*\.json/,
];
const CREDENTIAL_FILE = new RegExp(`(^|/)(${CREDENTIAL_NAMES.map(({ source }) => source).join('|')})$`, 'i');

function isThere(path: string): boolean {
  return ifPossible(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined;
}

/** The way from `root` to `path` once links are followed, or undefined if that leaves it. Neither need exist. */
function realWay(root: string, path: string): string | undefined {
  // The text comes first: on Windows, merely looking at a UNC path sends the user's credentials to its host.
  if (!isInside(root, path)) return undefined;
  let existing = path;
  while (portablePath(root, existing) !== '' && !isThere(existing)) existing = dirname(existing);
  if (portablePath(root, existing) === '') return portablePath(root, path);
  // It fails on a link to nothing, whose target a write would create.
  return ifPossible(() => {
    const realRoot = realpathSync.native(root);
    const real = resolve(realpathSync.native(existing), portablePath(existing, path));
    return isInside(realRoot, real) ? portablePath(realRoot, real) : undefined;
  });
}

/** Whether `path`, taken from `root`, stays in it, even once links are followed. */
export function isConfined(root: string, path: string): boolean {
  return realWay(root, resolve(root, path)) !== undefined;
}

/** The absolute form of a path that the user did not type. Throws an `InputError` unless it `isConfined`. */
export function confined(root: string, path: string): string {
  const absolute = resolve(root, path);
  if (isConfined(root, absolute)) return absolute;
  throw new InputError(`${displayPath(absolute)} must be inside the project, and so must what a link there leads to.`);
}

/** Whether a path in `root` is, or is a link to, a file in which keys are usually kept. */
export function holdsCredentials(root: string, path: string): boolean {
  return [portablePath(root, path), realWay(root, path) ?? ''].some(
    (way) => CREDENTIAL_FOLDER.test(way) || CREDENTIAL_FILE.test(way),
  );
}
