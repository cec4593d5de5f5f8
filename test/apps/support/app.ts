import type { SessionOptions } from 'tabwarden';
import type { Driver } from './driver.js';
import { freePort, Host } from './host.js';

export const USER = 'ann';
export const PASSWORD = 'correct-horse-42';

/** The agent signs in with the secret `PASSWORD`, and the browser reaches nothing but loopback. */
export const SESSION_OPTIONS = {
  confirm: () => ({ allow: true }),
  secrets: { PASSWORD: { value: PASSWORD, domains: ['127.0.0.1'] } },
  policy: { network: { filter: true, allowedDomains: ['127.0.0.1'] } },
} satisfies SessionOptions;

/** `Backend` is the app's own API, database or disk, by which tasks are judged. */
export interface App<Backend = unknown> {
  name: string;
  /** Installs the app if need be, starts it, and gives it the same data each time. */
  start(host: Host): Promise<Backend>;
  /** Absent if the app ships with no login. */
  signIn?(page: Driver): Promise<unknown>;
  /** Typical pages by path, each with texts that show that its interface is there. */
  pages: Record<string, string[]>;
}

export async function startApp<Backend>(app: App<Backend>) {
  const host = new Host(await freePort());
  try {
    return { url: host.url, folder: host.folder, backend: await app.start(host), stop: () => host.stop() };
  } catch (error) {
    await host.stop();
    throw error;
  }
}
