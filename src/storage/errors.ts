/** A store that cannot be read or written. The message names the cause and the next step. */
export class StorageError extends Error {
  override readonly name = 'StorageError';
}

/** Parses a stored JSON object of any version from 1 to `version`. Whatever it refuses must be left as it is. */
export function parseVersioned(text: string, version: number, what: string): Record<string, unknown> {
  let parsed: unknown;
  try {
    // An editor may have added a byte-order mark.
    parsed = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    // The parser's message quotes the text, which may hold a login.
    throw damaged(what, text.trim() === '' ? 'it is empty' : 'it is not JSON in UTF-8');
  }
  if (typeof parsed !== 'object' || parsed === null || !('version' in parsed)) throw damaged(what, 'it has no version');
  if (typeof parsed.version !== 'number' || parsed.version < 1) {
    throw damaged(what, `its version is not the number ${version}`);
  }
  if (Number.isInteger(parsed.version) && parsed.version <= version) return parsed;
  throw new StorageError(
    `${what} has a newer format (version ${parsed.version}; this release reads ${version}) and was left alone. ` +
      'Upgrade Tabwarden, or use another store.',
  );
}

/** `detail` must not quote the stored text. */
export function damaged(what: string, detail?: string): StorageError {
  const why = detail ? ` (${detail})` : '';
  return new StorageError(`${what} is damaged and cannot be read${why}. It was left alone: restore it, or remove it.`);
}
