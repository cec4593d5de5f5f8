import { ToolFailure } from '../common/failure.js';
import { getOrInsert } from '../common/get-or-insert.js';
import { localized } from '../common/locales/index.js';
import { startProcessTree } from '../common/process-tree.js';
import { ignore, untilAborted } from '../common/waiting.js';
import type { PreviewManager } from '../preview/preview-manager.js';
import { awaitServer } from '../preview/updates/server-readiness.js';
import { type App, type Scenario, signInOf } from './flows/flow.js';
import { isLocalUrl } from './flows/requests.js';
import { portableText } from './replay/observe.js';
import { type Replay, type ReplayOptions, replay, type SiteState } from './replay/replay.js';
import { sendAgain } from './replay/served-content.js';
import { ServerExceptions } from './replay/server-exceptions.js';
import { appKey } from './routes.js';
import type { VerifyCall, VerifyParts } from './types.js';

/** Replays that change nothing can share a server. More than this at once only slow each other. */
const AT_ONCE = 2;
const LOG_TAIL_CHARS = 2000;

/** Replays scenarios on one copy of the workspace, for one call. */
export class AppRunner {
  readonly #parts: VerifyParts;
  readonly #call: VerifyCall;
  readonly #copy: { root: string; previews: PreviewManager };
  readonly #urls = new Map<string, Promise<string>>();
  readonly #states = new Map<string, Promise<SiteState | undefined>>();
  readonly #signIns: Map<string, Promise<boolean>>;
  #needsReset = false;

  /** `signIns` holds the person's answers, by app and request. */
  constructor(
    parts: VerifyParts,
    call: VerifyCall,
    signIns: Map<string, Promise<boolean>>,
    copy = { root: parts.root(), previews: parts.previews.manager },
  ) {
    this.#parts = parts;
    this.#call = call;
    this.#signIns = signIns;
    this.#copy = copy;
  }

  get signal(): AbortSignal {
    return this.#call.signal;
  }

  get sendsWrites(): boolean {
    return this.#parts.options.reset !== undefined;
  }

  /** Starts the app's server if need be. */
  urlOf(app: App): Promise<string> {
    return getOrInsert(this.#urls, appKey(app), () => this.#start(app));
  }

  /** For a server that runs already, and must not be restarted. */
  useUrl(app: App, url: string): void {
    this.#urls.set(appKey(app), Promise.resolve(url));
  }

  /** Whether the scenario's sign-in may be sent, if it has one. */
  async maySignIn({ signIn, app, answers }: Scenario): Promise<boolean> {
    const request = signInOf(signIn ?? { answers })?.request;
    if (!request || this.sendsWrites || this.#parts.options.sendSignIn) return true;
    const key = JSON.stringify([appKey(app), request]);
    const ask = async (): Promise<boolean> => {
      const { origin } = new URL(await this.urlOf(app));
      await this.#call.confirm({
        title: localized('Sign In for Replays?'),
        message: localized(
          'To replay flows, {0} must really be sent to {1}. Allow that until this session ends?',
          request,
          origin,
        ),
      });
      return true;
    };
    return getOrInsert(this.#signIns, key, ask).catch((error: unknown) => {
      if (error instanceof ToolFailure && error.status === 'declined') return false;
      this.#signIns.delete(key);
      throw error;
    });
  }

  async replay(scenario: Scenario, options: Pick<ReplayOptions, 'depth' | 'traced' | 'keepsState'>): Promise<Replay> {
    const { signal } = this;
    const appUrl = await this.urlOf(scenario.app);
    // A reset may end a sign-in, so only flows get one, and routes send no write.
    const sendsAll = this.sendsWrites && scenario.kind === 'flow';
    const state = scenario.kind === 'route' ? await this.#stateFor(scenario) : undefined;
    if (sendsAll) await this.#reset();
    this.#needsReset ||= sendsAll;
    const session = await this.#parts.openSession(this.#copy.previews);
    const log = new ServerExceptions(this.#copy.previews);
    try {
      const sends = sendsAll ? 'all' : scenario.kind === 'flow' ? 'sign-in' : 'none';
      const run = await untilAborted(replay(session, scenario, { ...options, appUrl, signal, state, sends }), signal);
      await log.explain(run);
      return run;
    } finally {
      log.stop();
      await session.close();
    }
  }

  /** Where the server sends a path, signed in as that route is. */
  async redirectOf(route: Scenario, path: string): Promise<string | undefined> {
    const url = new URL(path, await this.urlOf(route.app));
    const { cookies: all = [] } = (await this.#stateFor(route)) ?? {};
    const cookies = all.filter(({ domain }) => url.hostname.endsWith(domain.replace(/^\./, '')));
    const headers = {
      accept: 'text/html',
      'sec-fetch-dest': 'document',
      cookie: cookies.map(({ name, value }) => `${name}=${value}`).join('; '),
    };
    const response = await sendAgain({ url: url.href, method: 'GET', headers }, this.signal).catch(ignore);
    await response?.body?.cancel();
    const location = response?.headers.get('location');
    return location ? portableText(this.#parts.previewOptions.redact?.(location) ?? location) : undefined;
  }

  /** Later routes sign in afresh. */
  forgetSignIns(): void {
    this.#states.clear();
  }

  /** A failure ends the rest, once those under way have ended. */
  async each(queue: Scenario[], work: (scenario: Scenario) => Promise<void>): Promise<void> {
    const atOnce = this.sendsWrites && queue[0]?.kind === 'flow' ? 1 : AT_ONCE;
    const left = [...queue];
    const workers = Array.from({ length: atOnce }, async () => {
      try {
        for (let scenario = left.shift(); scenario; scenario = left.shift()) await work(scenario);
      } finally {
        left.length = 0;
      }
    });
    await Promise.allSettled(workers);
    await Promise.all(workers);
  }

  /** Leaves the app's data as the reset command makes it, and not as the last replay did. */
  async finish(): Promise<void> {
    if (this.#needsReset && !this.signal.aborted) await this.#reset();
  }

  /** The routes of an app share one sign-in, or one reset. */
  #stateFor({ signIn }: Scenario): Promise<SiteState | undefined> {
    return getOrInsert(this.#states, signIn?.name ?? '', async () => {
      if (signIn) return (await this.replay(signIn, { depth: 'errors', keepsState: true })).state;
      if (this.#needsReset) await this.#reset();
      return undefined;
    });
  }

  async #start({ path, command, url }: App): Promise<string> {
    const { signal, permitCommand, permitOpening } = this.#call;
    if (path === undefined) {
      if (!url || !isLocalUrl(url))
        throw new ToolFailure('not_local', 'Only previews and loopback pages are replayed.');
      await permitOpening(url);
      return url;
    }
    const request = { command, url, signal, permit: permitCommand };
    const { previews } = this.#copy;
    let preview = await previews.open(path, request);
    const watched = previews.devServers.watchedAt(preview.url);
    const [unloadedSave] = watched ? await awaitServer(watched, signal) : [];
    if (unloadedSave && !watched?.server.source.command) {
      const message = `The server has not restarted since ${JSON.stringify(unloadedSave)} was saved, so nothing was compared. Ask the user to restart it.`;
      throw new ToolFailure('server_outdated', message);
    }
    if (unloadedSave) preview = await previews.restart(path, request);
    if (preview.kind !== 'file') return preview.url;
    const message = `The app at ${JSON.stringify(path)} did not start, so nothing was compared. ${preview.reason}`;
    throw new ToolFailure(preview.code ?? 'server_exited', message, { content: preview.logTail });
  }

  async #reset(): Promise<void> {
    const { env, passEnv, trusted } = this.#parts.previewOptions;
    if (trusted === false)
      throw new ToolFailure('untrusted_workspace', 'The workspace is not trusted, so its reset command is not run.');
    this.#needsReset = false;
    const tree = startProcessTree(this.#parts.options.reset ?? '', { cwd: this.#copy.root, env, passEnv });
    let output = '';
    for (const stream of [tree.stdout, tree.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-LOG_TAIL_CHARS);
      });
    }
    const { code } = await untilAborted(tree.exited, this.signal).finally(() => tree.stop());
    if (code !== 0)
      throw new ToolFailure('reset_failed', 'The reset command failed, so nothing more was replayed. Fix it.', {
        content: output,
      });
  }
}
