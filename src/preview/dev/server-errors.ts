import { sep } from 'node:path';
import { count } from '../../common/text.js';

const TRACEBACK = /^\s*(?:[+|] )?(?:Exception Group )?Traceback \(most recent call last\):/;
const PYTHON_FRAME = /^[\s|]*File "(.+)", line (\d+)(?:, in (.+))?/;
/** A frame of Node, PHP or Ruby. */
const FRAME = /^\s*(?:at .*(?::\d+\)?|<anonymous>\))(?: \{)?$|#\d+ \S|(?:from )?(?:\S+ \([\d.]+\) )?\S+:\d+:in [`'])/;
/** What concurrently, pnpm, Turborepo, Foreman and Compose put before each line of a process. */
const PROCESS_PREFIX =
  /^(?:\[(?!error|vite\])[\w:.@/-]+\]|\S+[ :](?:dev|start|serve):|(?:[\d:]{8} )?[a-z][\w-]*[.-]\d+ +\|) /i;
const PLACE = /[:(]\d|line \d/;
const LIBRARY =
  /node_modules|\bnode:|\(<anonymous>\)|(?:site|dist)-packages|[\\/]lib[\\/](?:python|ruby)|<frozen |<internal:|[\s\\/](?:vendor|gems)[\\/]|^\s*\S+ \([\d.]+\) |\/usr\/share\/|\{main\}/i;
const ERROR_WORDS =
  /(?<![\w/\\.-])(?:[a-z]*(?:error|exception)|failed to (?:compile|resolve|load)|build failed)(?![\w/\\-]|\.\w)|[✘⨯🚨]/iu;
/** PHP's warnings, Laravel's log, and an exception as Rails logs it. */
const OTHER_ERRORS = /\bPHP Warning: |\] \w+\.ERROR: |^[A-Z]\w+(?:::\w+)+ \(.*\):?$/;
const ECHO = /^\[browser\]|\(client\) \[(?:console\.\w+|Unhandled \w+)\]/;
/** The lines of one message are written together. */
const SAME_MESSAGE_MS = 50;

/**
 * Makes a test for the lines of the server's own errors. Next.js and Vite also echo the page's console, which the
 * agent has from the page itself, and so late that the error may be fixed by then.
 */
export function errorSpotter(): (line: string) => boolean {
  let echoEndsAt = 0;
  return (line) => {
    const own = withoutPrefix(line);
    if (ECHO.test(line) || ECHO.test(own)) echoEndsAt = Date.now() + SAME_MESSAGE_MS;
    else if (/^\s*⨯|\[vite\]/.test(line)) echoEndsAt = 0;
    // The word in a path (`GET /error`, `src/error.tsx`) or a count (`0 errors`) is not one.
    const isError = ERROR_WORDS.test(line) || OTHER_ERRORS.test(own) || TRACEBACK.test(own) || isFrame(line);
    return isError && Date.now() > echoEndsAt;
  };
}

export function isFrame(line: string): boolean {
  return FRAME.test(withoutPrefix(line));
}

function withoutPrefix(line: string): string {
  return line.replace(PROCESS_PREFIX, '');
}

/** The lines with each exception ahead of its frames, and of those only the project's own, by their paths from `root`. */
export function condense(lines: string[], root: string): string[] {
  const kept: string[] = [];
  let skipped = 0;
  const endRun = (): void => {
    if (skipped > 0) kept.push(`  … ${count(skipped, 'frame')} in libraries`);
    skipped = 0;
  };
  for (const line of exceptionsFirst(lines.map(withoutPrefix))) {
    const short = PLACE.test(line) ? line.replaceAll(`file://${root}/`, '').replaceAll(root + sep, '') : line;
    if (isFrame(short) && LIBRARY.test(short)) skipped++;
    else {
      endRun();
      kept.push(short);
    }
  }
  endRun();
  return kept;
}

/** Python prints the innermost frame and then the exception last, where a cut would lose them. */
function exceptionsFirst(lines: string[]): string[] {
  const result: string[] = [];
  let frames: string[] | undefined;
  for (const line of lines) {
    const [, file, number, name] = PYTHON_FRAME.exec(line) ?? [];
    if (TRACEBACK.test(line)) frames = [];
    else if (!frames) result.push(line);
    else if (file) frames.unshift(`  at ${name ?? '<module>'} (${file}:${number})`);
    else if (!/^(?:\s*\|)?\s{2,}[^\s|]/.test(line)) {
      result.push(line.replace(/^\s*\| /, ''), ...frames);
      frames = undefined;
    }
  }
  return [...result, ...(frames ?? [])];
}
