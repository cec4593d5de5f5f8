import picomatch from 'picomatch';

/** Watchers, workers and builds, which open no port. */
const OPENS_NO_PORT =
  /(?<![a-z])(?:tsc|tsup|tailwind\w*|postcss|sass|css|esbuild|rollup|build|codegen|lint|test|vitest|jest|workers?|queue|jobs?|sidekiq|celery|cron|scheduler?|pail|redis|postgres|db|electron|stripe|ngrok|tail|echo|sleep|wait)(?![a-z])/i;
const RUNNER = /\b(?:concurrently|run-p|npm-run-all2?)\b(.*)/s;
const CALLED_SCRIPT = /^(?:npm|pnpm|yarn|bun)(?::| +(?:run +)?)([\w:.*-]+)$/;
const MAX_DEPTH = 4;

/** The commands that a command line runs side by side, through the package scripts that it names. */
export function parallelParts(command: string, scripts: Record<string, string> = {}, depth = 0): string[] {
  const ofScripts = (pattern: string): string[] =>
    Object.entries(depth < MAX_DEPTH ? scripts : {})
      .filter(([name]) => picomatch.isMatch(name, pattern))
      .flatMap(([, text]) => parallelParts(text, scripts, depth + 1));
  const ofCommand = (text: string): string[] => {
    // What comes before the last step has ended by then.
    const last =
      text
        .split(/&&|;/)
        .findLast((step) => step.trim())
        ?.trim() ?? '';
    const called = ofScripts(CALLED_SCRIPT.exec(last)?.[1] ?? ' ');
    return called.length > 0 ? called : [last].filter(Boolean);
  };
  const runnerArguments = RUNNER.exec(command)?.[1];
  if (runnerArguments === undefined) return command.split(/(?<![&>])&(?![&>])/).flatMap(ofCommand);
  return [...runnerArguments.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)]
    .map(([, ...forms]) => forms.join(''))
    .flatMap((word) => (/\s/.test(word) || CALLED_SCRIPT.test(word) ? ofCommand(word) : ofScripts(word || ' ')));
}

/** A guess from its words. It only decides how many ports a start waits for, and that wait is bounded. */
export function mayOpenPort(command: string): boolean {
  // Folders and the values of options say nothing of the program.
  return !OPENS_NO_PORT.test(command.replace(/\S*=\S*|\S*\//g, ''));
}

/** The command in a line with which pnpm or Turborepo says that it starts one package's script. */
export function commandEchoedIn(line: string): string | undefined {
  return /^(?:\S+ (?:dev|start|serve)\S*\$|\S+:(?:dev|start|serve): [>$]) (?!\S+@\S* )(.+)/.exec(line)?.[1];
}
