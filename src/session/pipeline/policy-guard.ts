import { relative } from 'node:path';
import type { Tab } from '../../browser/tab/tab.js';
import type { Tabs } from '../../browser/tab/tabs.js';
import { confine } from '../../common/confine.js';
import { denial, ToolFailure } from '../../common/failure.js';
import type { Decision, PolicyEngine, PolicyRequest } from '../../policy/index.js';
import { findSecret } from '../../redaction/outbound.js';
import type { Touches } from '../../tools/tool.js';
import type { CallToPermit } from '../approvals/question-texts.js';
import { BlankPages } from './blank-pages.js';
import type { RegisteredTool, ToolRegistry } from './tool-registry.js';

export interface GuardParts {
  policy: PolicyEngine;
  registry: ToolRegistry;
  tabs: Tabs;
  isPreview(url: string): boolean;
  /** The folder that tools work in, and whether it is a task's worktree. */
  place(): { root: string; inWorktree: boolean };
  /** Whether the text holds a configured secret or the value of a protected field. */
  holdsKnownSecret(text: string): boolean;
}

/** Applies the policy to what a tool declares that it touches. Every denial of a call starts here. */
export class PolicyGuard {
  readonly #parts: GuardParts;
  readonly #blankPages: BlankPages;

  constructor(parts: GuardParts) {
    this.#parts = parts;
    this.#blankPages = new BlankPages(parts.tabs);
  }

  requireOffered(entry: RegisteredTool): void {
    enforce(this.#parts.registry.availability(entry));
  }

  /** Throws a denial, or returns the questions that the call needs a yes to. */
  async judge(entry: RegisteredTool, args: Record<string, unknown>): Promise<CallToPermit[]> {
    const { name: tool, effect, touches } = entry.tool;
    const values = (kind: keyof Touches): string[] =>
      (touches?.[kind] ?? [])
        .flatMap((key) => (key === '*' ? Object.values(args).flat() : (args[key] ?? [])))
        .filter((value) => value !== undefined)
        .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
    this.requireOffered(entry);
    for (const text of values('outbound')) this.#requireNoSecret(text);
    const { root, inWorktree } = this.#parts.place();
    const paths = await Promise.all(values('paths').map(async (path) => relative(root, await this.resolvePath(path))));

    const decide = (request: Omit<PolicyRequest, 'tool'>): Decision =>
      enforce(this.#decide({ tool, effect, inWorktree, ...request }));
    for (const path of paths) decide({ path });
    const urls = values('urls');
    const commands = values('commands');
    const asked = (subjects: Omit<CallToPermit, 'tool'>[]): CallToPermit[] =>
      subjects.filter((subject) => decide(subject).effect === 'ask').map((subject) => ({ tool, ...subject }));
    const aboutUrls = asked(urls.map((url) => ({ url })));

    if (entry.isBuiltIn) {
      const tab = typeof args.pageId === 'string' ? this.#parts.tabs.get(args.pageId) : undefined;
      if (!tab || entry.tool.leavesPage) return aboutUrls;
      this.requireAccess(tab);
      const code = entry.tool.code?.(args);
      const aboutPage = asked([{ url: tab.url, code }]);
      return code === undefined ? [] : aboutPage;
    }
    // The command rules alone decide whether a command needs a question.
    const others = (): CallToPermit[] => (urls.length > 0 ? aboutUrls : asked([{ path: paths[0] }]));
    const questions = commands.length > 0 ? asked(commands.map((command) => ({ command }))) : others();
    return questions.map((question) => ({ ...question, args }));
  }

  resolvePath(path: string): Promise<string> {
    return confine(this.#parts.place().root, path, (each) => this.#parts.policy.isProtectedFile(each));
  }

  decideAt(tool: string, url: string): Decision {
    return this.#decide({ tool, url });
  }

  requireAllowed(tool: string, url: string): void {
    enforce(this.decideAt(tool, url));
  }

  /** Throws unless the agent may see what the tab holds, where it is now. */
  requireAccess(tab: Tab): void {
    if (!tab.isVisible) this.#parts.tabs.get(tab.id);
    this.#parts.tabs.requireFiltered(tab);
    for (const url of [tab.url, ...this.#blankPages.authorsOf(tab)]) enforce(this.#ofContent(url));
  }

  mayShow(url: string): boolean {
    // Only a frame can be at a data: address, and it holds what its parent gave it.
    return url.startsWith('data:') || this.#ofContent(url).effect !== 'deny';
  }

  /** A file's address may be listed, though not its content. */
  mayList(url: string): boolean {
    return url.startsWith('file:') || this.mayShow(url);
  }

  #ofContent(url: string): Decision {
    return this.#parts.policy.decidePage(url, { preview: this.#parts.isPreview(url) });
  }

  #decide(request: PolicyRequest): Decision {
    const preview = request.url !== undefined && this.#parts.isPreview(request.url);
    return this.#parts.policy.decide({ ...request, preview });
  }

  #requireNoSecret(text: string): void {
    const kind = findSecret(text, this.#parts.holdsKnownSecret);
    if (!kind) return;
    const message = `The text holds ${kind}, so it was not sent. Take that out, and try again.`;
    throw denial('secret_in_text', message);
  }
}

function enforce(decision: Decision): Decision {
  const { effect, reason, rule } = decision;
  if (effect !== 'deny') return decision;
  const status = /^(?:mode|commands)/.test(rule) ? 'denied_by_rule' : 'denied_by_policy';
  throw new ToolFailure('denied', `${reason} (rule: ${rule})`, { status });
}
