import { randomUUID } from 'node:crypto';
import type { CDPSession } from 'playwright-core';
import { messageOf, ToolFailure } from '../../common/failure.js';
import type { Engine } from '../../page/engine.js';
import engineSource from '../../page/engine.js?bundle';
import hooksSource from '../../page/hooks/index.js?bundle';
import type { Handle } from '../../page/protocol.js';

export const SECRET = JSON.stringify(randomUUID());
const DISPATCH = 'function(method, args) { return this(method, args) }';
const DISPATCH_ALL = 'function(_, calls) { return Promise.all(calls.map(([method, ...args]) => this(method, args))) }';
const CONTEXT_LOST =
  /find (?:context|object)|context was destroyed|navigated or closed|has been closed|No frame|with given id/i;

/** Runs before each document's own scripts. */
export const INIT_SCRIPT = `${hooksSource}.install(${SECRET})`;

/** The document, or the element in it, is no longer there. */
export class ContextDestroyed extends ToolFailure {
  constructor(what: 'document' | 'element') {
    super(
      'stale_ref',
      what === 'element'
        ? 'That element is no longer on the page. Use a ref from the page as it is now.'
        : 'The page or frame has loaded another document. Use a ref from the page as it is now.',
    );
  }
}

export function undefinedIfGone(error: unknown): undefined {
  if (error instanceof ContextDestroyed) return undefined;
  throw error;
}

export type EngineResult<Method extends keyof Engine> = Awaited<ReturnType<Engine[Method]>>;

/** A method of the engine, followed by its arguments. */
export type EngineCall = { [Method in keyof Engine]: readonly [Method, ...Parameters<Engine[Method]>] }[keyof Engine];
export type EngineResults<Calls extends readonly EngineCall[]> = { [At in keyof Calls]: EngineResult<Calls[At][0]> };

type SerializedHost = { value?: { shadowRoot?: { value?: { backendNodeId: number } } | null } };

/** The engine in one document, as seen from Node. */
export class IsolatedWorld {
  readonly session: CDPSession;
  readonly #objectId: string;
  readonly #contextId: number;
  readonly #loads = new Map<string, Promise<unknown>>();
  /** The element that holds this frame, in the parent's world. */
  owner: { world: IsolatedWorld; handle: Handle } | undefined;
  /** The URL at the last reading. */
  url = '';
  /** The serial of the last answer that gave out refs. */
  acknowledged = 0;
  /** The text of its last whole reading, against which the next is sent. */
  known = { serial: 0, text: '' };
  isLost = false;

  private constructor(session: CDPSession, objectId: string, contextId: number) {
    this.#contextId = contextId;
    this.session = session;
    this.#objectId = objectId;
  }

  static async create(session: CDPSession, frameId: string): Promise<IsolatedWorld> {
    try {
      const { executionContextId } = await session.send('Page.createIsolatedWorld', {
        frameId,
        worldName: 'tabwarden',
      });
      const expression = `${engineSource}.start(${SECRET})`;
      const { result, exceptionDetails } = await session.send('Runtime.evaluate', {
        expression,
        contextId: executionContextId,
      });
      if (exceptionDetails || !result.objectId) throw new Error(exceptionDetails?.exception?.description);
      return new IsolatedWorld(session, result.objectId, executionContextId);
    } catch (error) {
      throw CONTEXT_LOST.test(messageOf(error)) ? new ContextDestroyed('document') : error;
    }
  }

  async call<Method extends keyof Engine>(
    method: Method,
    ...args: Parameters<Engine[Method]>
  ): Promise<EngineResult<Method>> {
    return (await this.#send(method, args, true)).value;
  }

  /** Makes the calls in order, in one message. A message costs more than most calls do. */
  async callAll<const Calls extends readonly EngineCall[]>(...calls: Calls): Promise<EngineResults<Calls>> {
    const results: unknown[] = (await this.#send('', [...calls], true, DISPATCH_ALL)).value;
    // JSON has no `undefined` in a list.
    return results.map((result) => result ?? undefined) as EngineResults<Calls>;
  }

  /** Adds calls to the engine, once in each document. `bundle` is an expression for an object with `extend(state)`. */
  async load(bundle: string): Promise<void> {
    const loading =
      this.#loads.get(bundle) ?? this.#send('load', [], true, `function(method) { this(method, [${bundle}]) }`);
    this.#loads.set(bundle, loading);
    await loading;
  }

  /** The ids by which CDP knows an element and, for an `<iframe>`, the frame that it holds. */
  async describe(handle: Handle): Promise<{ backendNodeId: number; frameId?: string }> {
    const { objectId = '' } = await this.#send('element', [handle], false);
    const [{ node }] = await Promise.all([
      this.session.send('DOM.describeNode', { objectId }),
      this.session.send('Runtime.releaseObject', { objectId }),
    ]);
    return node;
  }

  /** Hands the engine the closed shadow roots that the markup declared, and those inside them. No script can reach them. */
  async findDeclaredRoots(): Promise<void> {
    const { session } = this;
    const objectId = this.#objectId;
    const { result } = await session.send('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: 'function() { return this("possibleHosts", []) }',
      serializationOptions: {
        serialization: 'deep',
        maxDepth: 2,
        additionalParameters: { includeShadowTree: 'all' },
      },
    });
    const hosts: SerializedHost[] = result.deepSerializedValue?.value ?? [];
    const roots = hosts.flatMap(({ value }) => value?.shadowRoot?.value?.backendNodeId ?? []);
    const adopt = async (backendNodeId: number): Promise<void> => {
      const { object } = await session.send('DOM.resolveNode', { backendNodeId, executionContextId: this.#contextId });
      const functionDeclaration = 'function(root) { this("adoptShadowRoot", [root]) }';
      await session.send('Runtime.callFunctionOn', {
        objectId,
        functionDeclaration,
        arguments: [{ objectId: object.objectId }],
      });
    };
    await Promise.all(roots.map(adopt));
    if (roots.length > 0) await this.findDeclaredRoots();
  }

  /** This world, then each of its ancestors. */
  lineage(): IsolatedWorld[] {
    return [this, ...(this.owner?.world.lineage() ?? [])];
  }

  async #send(
    method: string,
    args: unknown[],
    returnByValue: boolean,
    functionDeclaration = DISPATCH,
  ): Promise<{ value: never; objectId?: string }> {
    if (this.isLost) throw new ContextDestroyed('document');
    const { result, exceptionDetails } = await this.session
      .send('Runtime.callFunctionOn', {
        objectId: this.#objectId,
        functionDeclaration,
        arguments: [{ value: method }, { value: args }],
        returnByValue,
        awaitPromise: true,
      })
      .catch((error: unknown) => {
        this.isLost = CONTEXT_LOST.test(messageOf(error));
        throw this.isLost ? new ContextDestroyed('document') : error;
      });
    if (!exceptionDetails) return { value: result.value as never, objectId: result.objectId };
    const description = exceptionDetails.exception?.description ?? exceptionDetails.text;
    throw description.includes('ELEMENT_GONE') ? new ContextDestroyed('element') : new Error(description);
  }
}
