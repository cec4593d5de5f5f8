import picomatch from 'picomatch';

/** Files that exist to hold secrets. */
const USUAL_SECRETS = [
  '.env*',
  '*.env',
  '.{dev.vars,vault_pass,vault-pass}*',
  '.{flaskenv,secrets}',
  'secrets.{json,yaml,yml,toml,properties,ini}',
  '*.{secret,secrets}.{json,yaml,yml,toml,exs}',
  '*.decrypt.private.php',
  '*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,keytab,ovpn,publishsettings,tfstate,tfstate.backup}',
  'id_{rsa,dsa,ecdsa,ed25519}*',
  // The keys of cloud accounts.
  '{,.,*[-_.]}credentials.{json,yaml,yml,toml}',
  'client_secret*.json',
  '{,*[-_.]}service{,-,_}account*.json',
  '*firebase-adminsdk*.json',
  '{kubeconfig,*.kubeconfig,rclone.conf}',
  // The logins of tools.
  '.{npmrc,pypirc,netrc,pgpass,my.cnf,htpasswd,git-credentials,vault-token,terraformrc,s3cfg,boto,sentryclirc,databrickscfg}',
  '_netrc',
  '.{ssh,aws,azure,gnupg,kube,terraform.d,password-store}',
  '**/.{docker/config.json,gem/credentials,cargo/credentials,codex/auth.json,composer/auth.json,gemini/oauth_creds.json}',
  '**/.config/{gh,gcloud,github-copilot,configstore,doctl,stripe,sops}',
  '.{bash,zsh,psql,mysql,node_repl,python}_history',
  // The logins of browsers: those that tests save, a person's own profiles, and our store, wherever it is.
  '**/{playwright,e2e,test,tests}/.auth',
  '**/.auth/*.json',
  '{,*[-_.]}storage{,-,_}state*.json',
  '.mozilla',
  '**/{.config,Application Support,AppData/Local}/{google-chrome,chromium,microsoft-edge,BraveSoftware,Google/Chrome,Microsoft/Edge,Firefox}',
  '**/{Library/Keychains,.local/share/keyrings}',
  `{site-data,permissions}-*-${'[0-9a-f]'.repeat(16)}.json*`,
  // Its config may hold a token, and whoever writes its hooks runs code.
  '.git',
];

/** Ordinary configuration, which no page loads and which often holds a key among the rest. */
const SETTINGS_FILES = [
  '{.mcp,mcp,mcp_config,mcp_settings,*_mcp_settings,claude_desktop_config,.claude,opencode}.{json,jsonc}',
  '**/.{vscode,claude,cursor,gemini,codex,continue,zed}/{settings,settings.local,launch,tasks,config}.{json,toml,yaml}',
  '.{yarnrc,yarnrc.yml,bunfig.toml}',
  '{bunfig,wrangler,netlify,fly}.{toml,jsonc}',
  '{nuget.config,pip.conf,pip.ini,auth.json,.runtimeconfig.json,cypress.env.json,*.postman_environment.json,http-client.private.env.json}',
  '*.{tfvars,tfvars.json,pubxml,pubxml.user}',
  '{local.settings,launchSettings,appsettings,appsettings.*}.json',
  '{web,app}.config',
  '{wp-config,wp-config-*,LocalSettings,config.inc,settings,settings.local,configuration,env}.php',
  '{settings,local_settings,settings_*,secrets}.py',
  '**/settings/{base,local,dev,development,prod,production}.py',
  '{application,application-*,bootstrap,gradle,local,key,keystore,sentry}.{properties,yml,yaml}',
  '**/.m2/settings.xml',
  '**/config/{database,storage,cable,parameters,local,production}.{yml,yaml,json}',
  '{docker-compose,compose}{,.*,-*}.{yml,yaml}',
  '{serverless,values,values-*,app,secret,*-secret}.{yml,yaml}',
  '.{bashrc,bash_profile,zshrc,zshenv,profile,gitconfig}',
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

const matchesSettings = matcherOf(SETTINGS_FILES.flatMap(expand).filter((glob) => !glob.endsWith('/**')));
/** Translations have such names too, and Blazor's pages load their own settings. */
const FOR_PAGES = /(?:^|\/)(?:locales?|i18n|lang|translations)\/(?:[^/]+\/)?[^/]+$|wwwroot\/appsettings[^/]*$/i;

/** Whether a file is configuration in which a field's name is enough to tell a key. */
export function isSettingsFile(path: string): boolean {
  const relative = path.replaceAll('\\', '/').replace(/^(?:\w:)?\//, '');
  return matchesSettings(relative) && !FOR_PAGES.test(relative);
}
