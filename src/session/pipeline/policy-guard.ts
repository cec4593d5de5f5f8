import { relative } from 'node:path';
import type { Tab } from '../../browser/tab/tab.js';
import type { Tabs } from '../../browser/tab/tabs.js';
import { confine } from '../../common/confine.js';
import { denial, ToolFailure } from '../../common/failure.js';
import type { Verdict } from '../../policy/decision.js';
import type { Decision, PolicyEngine, PolicyRequest } from '../../policy/index.js';
import { findSecret } from '../../redaction/outbound.js';
import type { CallToPermit } from '../approvals/question-texts.js';
import { BlankPages } from './blank-pages.js';
import { type Arguments, pageIdOf, type RegisteredTool } from './registered-tool.js';

export interface GuardParts {
  policy: PolicyEngine;
  tabs: Tabs;
  isPreview(url: string): boolean;
  /** The folder that tools work in, and whether it is a task's worktree. */
  workFolder(): { root: string; inWorktree: boolean };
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

  requireOffered({ policyRequest }: RegisteredTool): void {
    throwIfDenied(this.#parts.policy.judge(policyRequest));
  }

  /** Throws a denial, or returns what the call needs approval for. */
  async judge(tool: RegisteredTool, args: Arguments): Promise<CallToPermit[]> {
    const values = (kind: keyof RegisteredTool['touches']): string[] =>
      (tool.touches[kind] ?? [])
        .flatMap((key) => (key === '*' ? Object.values(args).flat() : (args[key] ?? [])))
        .filter((value) => value !== undefined)
        .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
    this.requireOffered(tool);
    for (const text of values('outbound')) this.#requireNoSecret(text);
    const { root, inWorktree } = this.#parts.workFolder();
    const paths = await Promise.all(values('paths').map(async (path) => relative(root, await this.resolvePath(path))));

    const asked = (subjects: Omit<CallToPermit, 'tool'>[]): CallToPermit[] =>
      subjects
        .filter((subject) => this.enforce({ ...tool.policyRequest, inWorktree, ...subject }).effect === 'ask')
        .map((subject) => ({ tool: tool.name, ...subject, ...(!tool.isBuiltIn && { args }) }));
    const aboutPaths = asked(paths.map((path) => ({ path })));
    const pageId = pageIdOf(tool, args);
    const tab = pageId ? this.#parts.tabs.get(pageId) : undefined;
    const aboutUrls = asked(values('urls').map((url) => ({ url: tab ? tab.resolveUrl(url) : url })));
    if (tab && tool.page?.usesContent) {
      this.requireAccess(tab);
      this.enforce({ tool: tool.name, url: tab.url });
      return asked(values('code').map((code) => ({ url: tab.url, code })));
    }
    // The command rules alone decide whether a command needs approval.
    if (values('commands').length > 0) return asked(values('commands').map((command) => ({ command })));
    if (values('urls').length > 0) return aboutUrls;
    return paths.length > 0 ? aboutPaths.slice(0, 1) : asked([{}]);
  }

  /** What the policy says of a request, given the running previews and the folder that tools work in. */
  decide(request: PolicyRequest): Verdict {
    const { policy, isPreview, workFolder } = this.#parts;
    const preview = request.url !== undefined && isPreview(request.url);
    return policy.judge({ inWorktree: workFolder().inWorktree, ...request, preview });
  }

  /** Throws that decision if it is a denial. */
  enforce(request: PolicyRequest): Decision {
    return throwIfDenied(this.decide(request));
  }

  resolvePath(path: string): Promise<string> {
    return confine(this.#parts.workFolder().root, path, (each) => this.#parts.policy.isProtectedFile(each));
  }

  /** Throws unless the agent may see what the tab holds, where it is now. */
  requireAccess(tab: Tab): void {
    if (!tab.isVisible) this.#parts.tabs.get(tab.id);
    this.#parts.tabs.requireFiltered(tab);
    for (const url of [tab.url, ...this.#blankPages.authorsOf(tab)]) throwIfDenied(this.#ofContent(url));
  }

  mayShow(url: string): boolean {
    // Only a frame can be at a data: address, and it holds what its parent gave it.
    return url.startsWith('data:') || this.#ofContent(url).effect !== 'deny';
  }

  #ofContent(url: string): Decision {
    return this.#parts.policy.decidePage(url, { preview: this.#parts.isPreview(url) });
  }

  #requireNoSecret(text: string): void {
    const kind = findSecret(text, this.#parts.holdsKnownSecret);
    if (!kind) return;
    const message = `The text holds ${kind}, so it was not sent. Take that out, and try again.`;
    throw denial('secret_in_text', message);
  }
}

function throwIfDenied(decision: Verdict): Decision {
  const { effect, reason, rule, isByRule } = decision;
  if (effect !== 'deny') return decision;
  const status = isByRule ? 'denied_by_rule' : 'denied_by_policy';
  throw new ToolFailure('denied', `${reason} (rule: ${rule})`, { status });
}
