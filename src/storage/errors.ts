/** A store that cannot be read or written. The message names the cause and the next step. */
export class StorageError extends Error {
  override readonly name = 'StorageError';
}

/** Parses a stored JSON object of the given version. Whatever it refuses must be left as it is. */
export function parseVersioned(text: string, version: number, what: string): Record<string, unknown> {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    // The parser's message quotes the text, which may hold a login.
    throw damaged(what);
  }
  if (typeof parsed !== 'object' || parsed === null || !('version' in parsed)) throw damaged(what);
  if (parsed.version === version) return parsed;
  if (typeof parsed.version !== 'number' || parsed.version < version) throw damaged(what);
  throw new StorageError(
    `${what} has a newer format (version ${parsed.version}; this release reads ${version}) and was left alone. ` +
      'Upgrade Tabwarden, or use another store.',
  );
}

export function damaged(what: string): StorageError {
  return new StorageError(`${what} is damaged and cannot be read. It was left alone: restore it, or remove it.`);
}
