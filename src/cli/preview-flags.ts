import { loopbackUrl } from '../preview/dev/named-servers.js';
import type { PreviewOptions } from '../preview/types.js';
import { type Flags, splitAt, UsageError, type Values } from './flags.js';

export const PREVIEW_FLAGS = {
  'preview-server': {
    value: '[folder=]url',
    repeats: true,
    help: 'Preview this folder, or the workspace, on a server that already runs on loopback.',
  },
  'preview-env': {
    value: 'NAME[=value]',
    repeats: true,
    help: "Set this variable for a preview's server or, with no value, remove it.",
  },
  'preview-timeout': { value: 'seconds', help: "How long a preview's server may take to start. Default: 120." },
  'no-check-after-save': { help: 'Do not name the layout problems that a save brings or takes away.' },
} as const satisfies Flags;

export function previewOptions(flags: Values<typeof PREVIEW_FLAGS>): PreviewOptions {
  const seconds = flags['preview-timeout'];
  if (seconds !== undefined && !(Number(seconds) > 0)) {
    throw new UsageError(`--preview-timeout is ${JSON.stringify(seconds)}. Give a number of seconds above 0.`);
  }
  const servers = (flags['preview-server'] ?? []).map((entry) => {
    const [folder, url = ''] = loopbackUrl(entry) ? ['.', entry] : splitAt('=', entry);
    if (loopbackUrl(url)) return [folder, url];
    throw new UsageError('--preview-server takes a URL on localhost, as in admin=http://localhost:8000.');
  });
  return {
    servers: Object.fromEntries(servers),
    env: Object.fromEntries((flags['preview-env'] ?? []).map((entry) => splitAt('=', entry))),
    checkAfterSave: !flags['no-check-after-save'],
    ...(seconds && { startTimeoutMs: Number(seconds) * 1000 }),
  };
}
