import { clip } from '../../common/text.js';
import type { FallbackCode } from '../types.js';

/** No dev server runs. The message holds our words only; the project's are in `logTail`. */
export class StartFailure extends Error {
  readonly code: FallbackCode;
  readonly logTail: string | undefined;

  constructor(code: FallbackCode, message: string, logTail?: string) {
    super(message);
    this.code = code;
    this.logTail = logTail;
  }
}

/** A command or a name from a project's file, as it may stand among our own words. */
export function quoted(text: string): string {
  return JSON.stringify(clip(text, 200));
}

export function dependenciesMissing(install: string, logTail?: string): StartFailure {
  const message = `The project's dependencies are not installed. ${install}.`;
  return new StartFailure('dependencies_missing', message, logTail);
}

const PORT_IN_USE =
  /EADDRINUSE|already (?:in use|running on port)|port \S+ is (?:already )?in use(?!, (?:trying|using))/i;
const NOT_INSTALLED =
  /: (?:command )?not found|is not recognized as an internal|Cannot find (?:package|module) ['"](?![./\\]|\w:)|node_modules missing|canceled due to missing packages|running an install might help|No module named '?(?:django|flask|uvicorn|fastapi)\b|Bundler::GemNotFound|Could not find gem|vendor\/autoload\.php/i;

/** Names the cause that the log shows, or else gives `otherwise`. */
export function diagnose(install: string, logTail: string, otherwise: string): StartFailure {
  if (PORT_IN_USE.test(logTail)) {
    const message = "The dev server's port is already in use. End what listens on it, or change the port.";
    return new StartFailure('port_in_use', message, logTail);
  }
  return NOT_INSTALLED.test(logTail)
    ? dependenciesMissing(install, logTail)
    : new StartFailure('server_exited', otherwise, logTail);
}
