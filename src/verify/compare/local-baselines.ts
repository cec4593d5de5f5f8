import { readFile } from 'node:fs/promises';
import { digest } from '../../common/digest.js';
import { makeIgnoredFolder } from '../../common/ignored-folder.js';
import { ignore } from '../../common/waiting.js';
import { replaceFile } from '../../storage/replace-file.js';
import type { App, Scenario } from '../flows/flow.js';
import { parseJson } from '../flows/requests.js';
import type { Baseline } from './baseline.js';

const LOCAL_FOLDER = '.tabwarden/verify';
/** These files can always be made again, so one of another version counts as missing. */
const VERSION = 1;

export interface KnownRoute {
  app: App;
  path: string;
}

/** The baselines of routes, and what of a flow's baseline holds on this machine only. Git does not see them. */
export class LocalBaselines {
  readonly #resolvePath: (path: string) => Promise<string>;

  constructor(resolvePath: (path: string) => Promise<string>) {
    this.#resolvePath = resolvePath;
  }

  async read(scenario: Scenario): Promise<Baseline | undefined> {
    const kept = await this.#read<{ of: string; baseline: Baseline }>(fileOf(scenario));
    return kept?.of === contentOf(scenario) ? kept.baseline : undefined;
  }

  write(scenario: Scenario, baseline: Baseline): Promise<void> {
    return this.#write(fileOf(scenario), { of: contentOf(scenario), baseline });
  }

  async routes(): Promise<KnownRoute[]> {
    return (await this.#read<{ routes: KnownRoute[] }>('routes.json'))?.routes ?? [];
  }

  writeRoutes(routes: KnownRoute[]): Promise<void> {
    return this.#write('routes.json', { routes });
  }

  /** By app and path. */
  async redirects(): Promise<Map<string, string>> {
    return new Map((await this.#read<{ redirects: [string, string][] }>('redirects.json'))?.redirects);
  }

  writeRedirects(redirects: Map<string, string>): Promise<void> {
    return this.#write('redirects.json', { redirects: [...redirects] });
  }

  async folder(): Promise<string> {
    const folder = await this.#resolvePath(LOCAL_FOLDER);
    await makeIgnoredFolder(folder);
    return folder;
  }

  async #read<Content>(name: string): Promise<Content | undefined> {
    const path = await this.#resolvePath(`${LOCAL_FOLDER}/${name}`);
    const content = Object(parseJson(await readFile(path, 'utf8').catch(ignore)));
    return content.version === VERSION ? content : undefined;
  }

  async #write(name: string, content: object): Promise<void> {
    await this.folder();
    const path = await this.#resolvePath(`${LOCAL_FOLDER}/${name}`);
    await replaceFile(path, Buffer.from(JSON.stringify({ version: VERSION, ...content })));
  }
}

function fileOf({ kind, app, name }: Scenario): string {
  return `${kind}-${digest(JSON.stringify([app.path ?? app.url, name]))}.json`;
}

/** A flow's file can change by a checkout, and what was kept for the old one is then void. */
export function contentOf({ setup, steps, signIn }: Scenario): string {
  const sorted = (_key: string, value: unknown): unknown =>
    value?.constructor === Object ? Object.entries(value).sort(([a], [b]) => a.localeCompare(b)) : value;
  return digest(JSON.stringify([setup.map(({ tool, args }) => [tool, args]), steps, signIn?.name], sorted));
}
