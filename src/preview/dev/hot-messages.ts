import { excerpt, plainLine } from './server-log.js';

/** What a dev server's message to its page says about a save. */
export type HotMessage =
  | { kind: 'greeting' | 'building' | 'built' | 'reload' }
  | { kind: 'build-failed'; text: string }
  /** `files` holds the names of the modules that are replaced, where the server gives them. */
  | { kind: 'update'; files: string[] }
  /** From a server that compiles each change as it comes, with no builds. */
  | { kind: 'error'; text: string };

/**
 * Reads the messages of Vite (and so Astro, Nuxt, SvelteKit and Angular), webpack, Next.js, Parcel and Hugo.
 * Nothing for any other: a heartbeat, or the app's own.
 */
export function readMessage(text: string): HotMessage | undefined {
  try {
    const { type, action, command, event, err, errors, data, diagnostics, updates, assets } = JSON.parse(text);
    switch (type === 'custom' ? event : (type ?? action ?? command)) {
      case 'connected':
      case 'hello':
        // An app's own greeting says more.
        return command || text === '{"type":"connected"}' ? { kind: 'greeting' } : undefined;
      case 'invalid':
      case 'building':
        return { kind: 'building' };
      case 'ok':
      case 'still-ok':
      case 'warnings':
      case 'built':
      case 'sync':
        return errors?.length > 0 ? { kind: 'build-failed', text: textOf(errors) } : { kind: 'built' };
      case 'errors':
        return { kind: 'build-failed', text: textOf(data) };
      case 'error':
        return { kind: 'error', text: textOf(diagnostics?.ansi ?? [err]) };
      case 'full-reload':
      case 'reload':
      case 'reloadPage':
      case 'static-changed':
        return { kind: 'reload' };
      case 'update':
        // Parcel, which lists assets, sends an update only when the whole build is sound.
        return assets ? { kind: 'reload' } : { kind: 'update', files: updates.map(fileName) };
      case 'serverComponentChanges':
      case 'angular:component-update':
        return { kind: 'update', files: [] };
      default:
        return undefined;
    }
  } catch {
    return undefined;
  }
}

function textOf(errors: (string | Record<string, unknown> | undefined)[]): string {
  const parts = errors.flatMap((error) =>
    typeof error === 'string' ? error : [error?.message, error?.id, error?.frame],
  );
  const lines = parts.flatMap((part) => (typeof part === 'string' ? part.split('\n') : []));
  return excerpt(lines.map(plainLine).filter(Boolean), 'first');
}

function fileName({ acceptedPath }: { acceptedPath: string }): string {
  return acceptedPath.split('?')[0]?.split('/').at(-1) ?? '';
}
