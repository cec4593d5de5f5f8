import picomatch from 'picomatch';

const USUAL_SECRETS = [
  '.env*',
  '*.env',
  '.dev.vars',
  'credentials.json',
  '.credentials.json',
  'client_secret*.json',
  'service[-_]account*.json',
  'secrets.{json,yaml,yml,toml}',
  '*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,tfstate,tfstate.backup}',
  'id_{rsa,dsa,ecdsa,ed25519}*',
  '.{npmrc,pypirc,netrc,pgpass,htpasswd,git-credentials}',
  '_netrc',
  '.{ssh,aws,gnupg,kube}',
  '**/.docker/config.json',
  // Its config may hold a token, and whoever writes its hooks runs code.
  '.git',
];

/** As in .gitignore: a name matches at any depth, a path from the root, and a folder covers what is in it. */
function expand(glob: string): string[] {
  const trimmed = glob.normalize().trim().replaceAll('\\', '/').replace(/\/+$/, '');
  const placed = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  // Brackets are glob syntax, and also part of real names, such as app/(admin)/[id].
  const readings = new Set([placed, placed.replace(/[()[\]]/g, '\\$&')]);
  return [...readings].flatMap((each) => [each, `${each}/**`]);
}

/** Windows opens `key.pem.` and `key.pem::$DATA` as `key.pem`. */
function withoutAliases(name: string): string {
  return name.replace(/(?<=.):.*/s, '').replace(/(?<=[^. ])[. ]+$/, '');
}

function matcherOf(globs: readonly string[]): (path: string) => boolean {
  // Case is ignored everywhere, because the file systems of macOS and Windows ignore it.
  return picomatch([...globs], { dot: true, nocase: true, nonegate: true, windows: false });
}

/**
 * Tells whether a path, relative to the workspace, matches `extraGlobs`, or is one of the usual secret files and does not
 * match `exemptGlobs`. An exemption does not open a file in a folder that is protected.
 */
export function protectedFileMatcher(
  extraGlobs: readonly string[] = [],
  exemptGlobs: readonly string[] = [],
): (relativePath: string) => boolean {
  const isUsual = matcherOf(USUAL_SECRETS.flatMap(expand));
  const isExtra = matcherOf(extraGlobs.flatMap(expand));
  const isExempt = matcherOf(exemptGlobs.flatMap(expand).filter((glob) => !glob.endsWith('/**')));
  const matches = (names: string[]): boolean => {
    const [path, folder] = [names.join('/'), names.slice(0, -1).join('/')];
    return isExtra(path) || (isUsual(path) && (!isExempt(path) || isUsual(folder)));
  };
  return (relativePath) => {
    const names: string[] = [];
    // A glob's wildcards stop at a line break, which a file name may hold.
    for (const name of relativePath
      .normalize()
      .replace(/[\n\r\u2028\u2029]/g, '_')
      .split(/[\\/]/)) {
      if (name === '..') names.pop();
      else if (name !== '' && name !== '.') names.push(name);
    }
    return matches(names) || matches(names.map(withoutAliases));
  };
}
