import { posix } from 'node:path';
import { unescape as decodeLeniently } from 'node:querystring';
import { protectedFileMatcher } from '../common/protected-files.js';
import { parseUrl } from '../common/url.js';
import { type CommandRules, decideCommand, parseCommandPatterns } from './commands/index.js';
import type { Mode, PolicyConfig } from './config.js';
import { allow, ask, type Decision, deny, denyByRule, type Verdict } from './decision.js';
import { endpointOf } from './domains.js';
import { type NetworkRules, networkRules } from './network.js';
import {
  type BrowserToolRules,
  type HostToolRules,
  isBrowserToolName,
  rulesOf,
  WORKSPACE_TOOLS,
} from './tool-rules.js';

/** A call, as the policy sees it. With only `tool` and `effect`, a denial means that the tool is not offered. */
export interface PolicyRequest {
  tool: string;
  /** Where the tool goes or, for a tool that works on an open page, that page's URL. */
  url?: string;
  command?: string;
  /** Relative to the workspace. It is judged as text here; a session also follows links. */
  path?: string;
  /** What a host's tool does. With this, the tool is judged by the request alone, whatever its name. */
  effect?: 'read' | 'edit' | 'change';
  /** The only modes that a host's tool is offered in. */
  modes?: readonly Mode[];
  /** Whether a host's tool makes, merges or removes worktrees, and so needs none in `builder` mode. */
  managesWorktree?: boolean;
  /** Whether the call works in a task's worktree, as `builder` mode requires of changes. */
  inWorktree?: boolean;
  /** Whether `url` is on the server of a running preview. */
  preview?: boolean;
}

const WORKTREE = /^\.tabwarden\/worktrees\/[^/]+\//;
/** Documents that the browser makes itself. */
const LOCAL_DOCUMENT = /^(about:(blank|srcdoc)([?#]|$)|chrome-error:)/;

function tidy(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/'));
}

/** A glob that starts at the root holds at the root of each worktree too. */
function alsoInWorktrees(glob: string): string[] {
  return [glob, posix.join('.tabwarden/worktrees/*', tidy(glob))];
}

/** One configuration, compiled. Every method is pure. */
export class Rules {
  readonly config: PolicyConfig;
  readonly #network: NetworkRules;
  readonly #commands: CommandRules;
  readonly #isProtected: (path: string) => boolean;

  constructor(config: PolicyConfig) {
    this.config = config;
    this.#network = networkRules(config.network);
    this.#commands = {
      allowed: parseCommandPatterns(config.commands.allowed),
      denied: parseCommandPatterns(config.commands.denied),
      isProtectedFile: (path) => this.isProtectedFile(path),
    };
    this.#isProtected = protectedFileMatcher(config.files.protected, config.files.exempt.flatMap(alsoInWorktrees));
  }

  decide(request: PolicyRequest): Verdict {
    const browserTool = browserRulesOf(request);
    const ofTool = browserTool ? this.#browserTool(request, browserTool) : this.#hostTool(request);
    const ofUrl = request.url === undefined ? undefined : this.#address(request.url, request, browserTool);
    const ofPath = request.path === undefined ? undefined : this.#path(request.path);
    const ofCommand = request.command === undefined ? undefined : decideCommand(request.command, this.#commands);
    const denial = [ofTool, ofUrl, ofPath, ofCommand].find((decision) => decision?.effect === 'deny');
    if (denial) return denial;

    // The command rules say whether a host's command needs a question; they do not answer a browser tool's.
    const decision = ofCommand && !browserTool ? ofCommand : ofTool;
    if (decision.effect !== 'ask' || !this.config.allowEverything) return decision;
    return allow('allowEverything', 'Every question is answered with yes.');
  }

  decideHost(url: string, isPreview: boolean): Decision {
    const endpoint = endpointOf(url);
    if (endpoint) return this.#network(endpoint, isPreview);
    const scheme = parseUrl(url)?.protocol;
    if (scheme) return deny('scheme', `${scheme} URLs cannot be used. Use an http or https URL.`);
    return deny('scheme', 'That is not a valid URL. Give a whole one, such as https://example.com/.');
  }

  decidePage(url: string, isPreview: boolean): Decision {
    const parsed = parseUrl(url);
    if (parsed?.protocol === 'file:') {
      return deny('scheme: file', 'A file:// page is only shown to the user. To work with it, use open_local_preview.');
    }
    if (parsed && LOCAL_DOCUMENT.test(parsed.href)) return allow('scheme', 'The browser made this page itself.');
    // A blob belongs to the site that made it.
    return this.decideHost(parsed?.protocol === 'blob:' ? parsed.pathname : url, isPreview);
  }

  isProtectedFile(path: string): boolean {
    // A worktree is a copy of the workspace, so globs that start at the root hold inside it too.
    return this.#isProtected(path) || this.#isProtected(tidy(path).replace(WORKTREE, ''));
  }

  #browserTool({ tool, url, preview }: PolicyRequest, { modes, access, asks }: BrowserToolRules): Decision {
    const { mode, browserAccess } = this.config;
    if (!modes.includes(mode)) return denyByRule(`mode: ${mode}`, `${tool} is not available in ${mode} mode.`);
    if (browserAccess === 'off') return deny('browserAccess: off', 'Browser access is turned off.');
    if (browserAccess === 'view' && access === 'act') {
      return deny('browserAccess: view', `Browser access is view-only, and ${tool} acts on the page.`);
    }
    const isNewServer = asks === 'for-new-server' && !preview && /^https?:/.test(parseUrl(url ?? '')?.protocol ?? '');
    if (asks === 'always' || (asks === 'for-url' && url !== undefined) || isNewServer) {
      return ask('confirm', `${tool} needs the user's approval.`);
    }
    return allow(`mode: ${mode}`, `${tool} is available in ${mode} mode.`);
  }

  #hostTool(request: PolicyRequest): Decision {
    const { tool, command } = request;
    const { mode, files } = this.config;
    const rule = `mode: ${mode}`;
    const declared = hostRulesOf(request);
    if (declared.modes?.includes(mode) === false) return denyByRule(rule, `${tool} is not available in ${mode} mode.`);
    // A command can do anything, whatever its tool declares.
    const effect = command === undefined ? declared.effect : 'change';
    if (effect === 'read') return allow(rule, `${tool} only reads.`);
    if (mode === 'ask' || mode === 'plan')
      return denyByRule(rule, `${tool} changes things, which ${mode} mode forbids.`);
    if (mode === 'learn' && effect !== 'edit')
      return denyByRule(rule, `learn mode allows file edits only, not ${tool}.`);
    if (mode === 'builder' && declared.managesWorktree) {
      if (effect === 'edit') return allow(rule, `${tool} is available in ${mode} mode.`);
    } else if (mode === 'builder' && !mayBeInWorktree(request)) {
      return denyByRule(rule, `In builder mode, ${tool} works only in a task's worktree. Create one first.`);
    }
    if (effect !== 'edit') return ask('confirm', `${tool} changes things, so it needs the user's approval.`);
    if (files.confirmEdits) return ask('files.confirmEdits', "File edits need the user's approval.");
    return allow(rule, `File edits are allowed in ${mode} mode.`);
  }

  #address(url: string, { preview = false }: PolicyRequest, tool: BrowserToolRules | undefined): Decision | undefined {
    const parsed = parseUrl(url);
    if (!tool || !parsed) return this.decideHost(url, preview);
    if (tool.url === 'managed' && parsed.protocol === 'file:') return undefined;
    if (tool.url !== 'destination' || parsed.href === 'about:blank') return this.decidePage(url, preview);
    if (parsed.protocol === 'file:') return this.#fileToShow(parsed);
    if (/^https?:$/.test(parsed.protocol)) return this.decideHost(url, preview);
    return deny('scheme', `${parsed.protocol} URLs cannot be opened. Use an http, https or file URL.`);
  }

  #fileToShow(url: URL): Decision | undefined {
    // Windows fetches such a file from another machine, by a route that the domain rules cannot see.
    if (url.host !== '' || /^\/(\/|%2f|%5c)/i.test(url.pathname)) {
      return deny('scheme: file', 'A file on a network share cannot be opened.');
    }
    return this.#path(decodeLeniently(url.pathname));
  }

  #path(path: string): Decision | undefined {
    const shown = JSON.stringify(path);
    if (/^\.\.(\/|$)/.test(tidy(path))) return deny('files', `${shown} is outside the workspace.`);
    return this.isProtectedFile(path) ? deny('files.protected', `${shown} is a protected file.`) : undefined;
  }
}

/** Unless told, the path shows it. A request that names nothing to change only asks whether the tool is offered. */
function mayBeInWorktree({ inWorktree, path, command, url }: PolicyRequest): boolean {
  return inWorktree ?? (path === undefined ? command === undefined && url === undefined : WORKTREE.test(tidy(path)));
}

function browserRulesOf({ tool, effect }: PolicyRequest): BrowserToolRules | undefined {
  return effect === undefined && isBrowserToolName(tool) ? rulesOf(tool) : undefined;
}

/** With no stated effect, a name stands for the workspace's tool, and an unknown one counts as `change`. */
function hostRulesOf({ tool, effect, modes, managesWorktree }: PolicyRequest): HostToolRules {
  const named = effect === undefined ? WORKSPACE_TOOLS.get(tool) : undefined;
  return named ?? { effect: effect ?? 'change', modes, managesWorktree };
}
