/** One word of a command. It is `dynamic` when only the running shell knows its value. */
export interface ShellWord {
  value: string;
  dynamic: boolean;
}

/** What a program was asked to run in its turn. */
export interface Wrapped {
  commands?: ShellWord[][];
  scripts?: ShellWord[];
  /** The names of the variables that it sets for them. */
  variables?: string[];
  /** The program adds no power of its own, so it needs no entry in `allowed`. */
  transparent?: boolean;
  /** It runs something that its words do not show. */
  unclear?: boolean;
}

interface Launcher {
  /** Options that stand alone, and options that take a value. Any other makes the command unclear. */
  flags?: RegExp;
  valued?: RegExp;
  /** How many words stand between the options and the command. */
  operands?: number;
  transparent?: boolean;
}

const PACKAGE_RUNNER: Launcher = { flags: /^(-[yq]|--(yes|no|no-install|quiet|bun))$/, valued: /^(-p|--package)$/ };
const AS_ANOTHER_USER: Launcher = { flags: /^-[AbEHknPS]+$/, valued: /^(-[CDghpTu]|--(user|group|chdir))$/ };

const LAUNCHERS = new Map<string, Launcher>(
  Object.entries({
    builtin: { transparent: true },
    command: { flags: /^-p$/, transparent: true },
    env: { flags: /^(-i?|--ignore-environment)$/, valued: /^(-u|--unset)$/, transparent: true },
    exec: { flags: /^-[cl]+$/, transparent: true },
    nice: { flags: /^-n?\d+$/, valued: /^(-n|--adjustment)$/, transparent: true },
    stdbuf: { flags: /^-[ioe]\w+$/, valued: /^-[ioe]$/, transparent: true },
    time: { flags: /^-[pv]$/, transparent: true },
    timeout: {
      flags: /^(-v|--(foreground|preserve-status))$/,
      valued: /^(-[ks]|--(kill-after|signal))$/,
      operands: 1,
      transparent: true,
    },
    busybox: {},
    chroot: { operands: 1 },
    'cross-env': {},
    doas: AS_ANOTHER_USER,
    flock: { flags: /^-[nsx]+$/, valued: /^-w$/, operands: 1 },
    ionice: { flags: /^-[cn]\d$/, valued: /^-[cn]$/ },
    nohup: {},
    setsid: { flags: /^-[cfw]+$/ },
    sudo: AS_ANOTHER_USER,
    xargs: { flags: /^(-[0prtx]+|-[IdnLP].+|--(null|no-run-if-empty))$/, valued: /^-[adEILnPs]$/ },
    bunx: PACKAGE_RUNNER,
    npx: PACKAGE_RUNNER,
    'npm exec': PACKAGE_RUNNER,
    'pnpm dlx': PACKAGE_RUNNER,
    'pnpm exec': PACKAGE_RUNNER,
    'yarn dlx': PACKAGE_RUNNER,
    'yarn exec': PACKAGE_RUNNER,
  }),
);

const SHELLS = /^(sh|bash|dash|ash|ksh|zsh)$/;
const HARMLESS_SHELL_OPTION = /^(errexit|nounset|pipefail|xtrace)$/;
/** A plain `sh` splits these otherwise: to it, `ls &>/dev/null rm a` is two commands. */
const BASH_ONLY = /\$['"[]|\[\[|\(\(|&>|[?*+@!=]\(|\$\{[^}]*['"\\]|\\\n|\beval\b/;
/** These take commands in a form that is not read here. */
const UNREAD = /^(alias|trap|hash|let|su|runuser|watch|parallel|script|fish|t?csh|cmd|powershell|pwsh|wsl)$/;
const FROM_INPUT: ShellWord = { value: '…', dynamic: true };

/** `/usr/bin/RM.exe` → `rm`: some file systems ignore case. */
export function programName(word: string): string {
  return word
    .replace(/^.*[\\/]/s, '')
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');
}

/** What `program` runs when given `args`; nothing for an ordinary program. */
export function unwrap(program: string, args: ShellWord[]): Wrapped {
  const first = args[0]?.value ?? '';
  if (SHELLS.test(program)) return unwrapShell(program, args);
  if (UNREAD.test(program)) return { unclear: true };
  if (program === 'find') return { commands: findActions(args) };
  if (program === 'command' && /^-[vV]$/.test(first)) return {};
  if (program === 'source' || program === '.') return { unclear: !namesScriptFile(args[0]) };
  // `-v` takes a variable's name, and the shell evaluates a subscript in it.
  if (/^(printf|test|\[)$/.test(program)) return { unclear: args.some(({ value }) => value.startsWith('-v')) };
  if (program === 'eval') {
    const script = { value: args.map(({ value }) => value).join(' '), dynamic: args.some(({ dynamic }) => dynamic) };
    return { scripts: [script], transparent: true };
  }
  const subcommand = LAUNCHERS.get(`${program} ${first}`);
  if (subcommand) return unwrapLauncher(subcommand, args.slice(1));
  const launcher = LAUNCHERS.get(program);
  if (!launcher) return {};
  return unwrapLauncher(launcher, program === 'xargs' ? [...args, FROM_INPUT] : args);
}

function unwrapLauncher({ flags, valued, operands = 0, transparent }: Launcher, args: ShellWord[]): Wrapped {
  const variables: string[] = [];
  let index = 0;
  for (let word = args[0]; word; word = args[++index]) {
    const [name = '', value] = word.value.split('=');
    if (value !== undefined && /^\w+$/.test(name)) variables.push(name);
    else if (!name.startsWith('-')) break;
    else if (valued?.test(name)) index += value === undefined ? 1 : 0;
    else if (name !== '--' && !flags?.test(name)) return { unclear: true };
  }
  index += operands;
  const command = args.slice(index);
  if (command.length === 0) return {};
  const unclear = args.slice(0, index).some(({ dynamic }) => dynamic) || command[0]?.value.startsWith('-');
  return { commands: [command], variables, transparent, unclear };
}

function unwrapShell(shell: string, args: ShellWord[]): Wrapped {
  let inline = false;
  let index = 0;
  for (let word = args[0]; word?.value.startsWith('-') || word?.value.startsWith('+'); word = args[++index]) {
    if (word.value === '--version') return {};
    if (!/^(-[celuvx]*o?|--(login|noprofile|norc)?)$/.test(word.value)) return { unclear: true };
    if (/^-[a-z]*c/.test(word.value)) inline = true;
    if (word.value.endsWith('o') && !HARMLESS_SHELL_OPTION.test(args[++index]?.value ?? '')) return { unclear: true };
  }
  const operand = args[index];
  if (!inline || !operand) return { unclear: !namesScriptFile(operand) };
  const readsAsBash = shell === 'bash' || (/^(sh|d?ash)$/.test(shell) && !BASH_ONLY.test(operand.value));
  return { scripts: [operand], transparent: true, unclear: !readsAsBash };
}

/** Otherwise the script arrives through a pipe, a here-document or a substitution. */
function namesScriptFile(word: ShellWord | undefined): boolean {
  return word !== undefined && !word.dynamic && !/^\/(dev|proc)\//.test(word.value);
}

function findActions(args: ShellWord[]): ShellWord[][] {
  const actions: ShellWord[][] = [];
  let action: ShellWord[] | undefined;
  for (const word of args) {
    if (word.value === ';' || word.value === '+') action = undefined;
    else if (action) action.push(word.value.includes('{}') ? { ...word, dynamic: true } : word);
    else if (/^-(exec|ok)(dir)?$/.test(word.value)) {
      action = [];
      actions.push(action);
    }
  }
  return actions;
}
