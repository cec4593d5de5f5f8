import { stripVTControlCharacters } from 'node:util';
import { denial, ToolFailure } from '../common/failure.js';
import type { Call, Method, Options, Scope } from './api/call.js';
import { describe, labelOf } from './api/classes.js';
import { adviceFor, notPermitted } from './api/refusals.js';
import { COMMON_OPTIONS, SURFACE } from './api/surface.js';
import type { Deadlines } from './deadlines.js';
import { filledFieldDenial } from './guards.js';
import { callReach, checkReach, closedFrameDenial, type Handle, livesInPage } from './handles.js';
import type { Marshal } from './marshal.js';
import type { Wire } from './shared/wire.js';

const MAX_SELECTOR = 200_000;

/** Selector engines that enter frames without a frame locator, where the check on closed frames would not see it. */
const HIDDEN_FRAME_STEP = /internal:control|aria-ref/;

type Started =
  /** The code is blocked until it has the value. */
  | { value: Wire | Promise<Wire> }
  /** The code gets a promise at once. */
  | { label: string; promise: Promise<Wire> };

/** Takes each of the code's calls through the list of methods and the guards, and on to Playwright. */
export class Dispatcher {
  #fieldCheck: Promise<boolean> | undefined;

  constructor(
    private readonly scope: Scope,
    private readonly marshal: Marshal,
    private readonly deadlines: Deadlines,
  ) {}

  start(targetId: number, member: string, wires: unknown[]): Started {
    const { scope, marshal } = this;
    const handle = marshal.handle(targetId);
    if (scope.isClosedToAgent(scope.page) || scope.isClosedToAgent(handle.object)) throw closedFrameDenial();
    if (member === 'toString') return { value: marshal.encode(describe(handle.className, handle.object)) };
    const label = `${labelOf(handle.className)}.${member}`;
    const method = permitted(handle, member, label);

    const used: Handle[] = [];
    const given = wires.map((wire) => marshal.decode(wire, used));
    const size = method.selectors ? selectorSize(method, wires, handle, used) : handle.size;
    const call = this.#call(handle, member, method, given);
    checkObjectPlaces(method, call, used);
    const encode = (result: unknown): Wire => {
      const inherited = [handle, ...used].flatMap((source) => source.reach);
      const reach = [...new Set(inherited), ...callReach(scope.page, member, given, result)];
      return marshal.encode(result, { reach, size, owned: method.style !== 'sync' });
    };
    if (method.style === 'sync' || method.style === 'property') return { value: encode(run(method, call)) };
    const value = this.#perform(method, call, [handle, ...used]).then(encode, (error) => {
      throw relabel(error, label);
    });
    return method.style === 'blocking' ? { value } : { label, promise: value };
  }

  #call({ object }: Handle, member: string, method: Method, given: unknown[]): Call<never> {
    const args = Array.from({ length: method.arity }, (_, at) => given[at]);
    const options = permittedOptions(method, member, given[method.arity]);
    return {
      scope: this.scope,
      target: object as never,
      member,
      args,
      options,
      proceed: (newArgs = args, newOptions = options) => {
        // A guard may have taken a while.
        this.scope.signal.throwIfAborted();
        const found = Reflect.get(object, member);
        if (method.style === 'property') return found;
        const result = Reflect.apply(
          found,
          object,
          Object.keys(newOptions).length > 0 ? [...newArgs, newOptions] : newArgs,
        );
        return method.acts ? this.scope.sending(result) : result;
      },
    };
  }

  /** With no guard to wait for, it reaches Playwright at once: a wait must be in place before the next call acts. */
  async #perform(method: Method, call: Call<never>, handles: Handle[]): Promise<unknown> {
    const { guards, page, timeouts } = this.scope;
    if (method.takesTurn) await guards.agentsTurn();
    if (method.acts) await guards.beforeChange();
    if (handles.some((handle) => handle.reach.length > 0)) await checkReach(guards, page, handles);
    if (method.readsFields && (await this.#hasFilledField())) throw filledFieldDenial();
    if (method.style !== 'timed' && method.style !== 'navigation') return run(method, call);
    const fallback = (method.style === 'navigation' ? timeouts.navigation : undefined) ?? timeouts.action;
    const ms = typeof call.options.timeout === 'number' ? call.options.timeout : fallback;
    const result = await this.deadlines.run(ms, method.acts === true, (signal) => {
      Object.assign(call.options, { timeout: 0, signal });
      return run(method, call);
    });
    // The call may have waited for a frame that was not there when it was judged.
    await checkReach(guards, page, handles);
    return result;
  }

  /** Calls that arrive together share one check of the page. */
  #hasFilledField(): Promise<boolean> {
    this.#fieldCheck ??= this.scope.guards.hasFilledProtectedField().finally(() => {
      this.#fieldCheck = undefined;
    });
    return this.#fieldCheck;
  }
}

function run(method: Method, call: Call<never>): unknown {
  return method.run ? method.run(call) : call.proceed();
}

function permitted({ className, object }: Handle, member: string, label: string): Method {
  const table: Record<string, Method> = SURFACE[className];
  const method = Object.hasOwn(table, member) ? table[member] : undefined;
  if (method) return method;
  if (member in object) throw notPermitted(label, member);
  const advice = adviceFor(member) ?? "Check the name in Playwright's API, or use page.evaluate.";
  throw new TypeError(`${label} is not a function. ${advice}`);
}

function permittedOptions(method: Method, member: string, given: unknown): Options {
  if (given === undefined || given === null) return {};
  if (typeof given === 'function' && member === 'waitForEvent') return { predicate: given };
  if (typeof given !== 'object') {
    if (!/eval/.test(member)) return {};
    throw new TypeError('Too many arguments. To pass more than one value to the function, wrap them in an object.');
  }
  if ('exposeFunctions' in given) {
    throw denial('not_permitted', 'The exposeFunctions option is not available. Use page.exposeFunction.');
  }
  return Object.fromEntries(
    Object.entries(given).filter(([key]) => COMMON_OPTIONS.has(key) || method.options?.includes(key)),
  );
}

/** A Playwright object may stand only where Playwright expects one, never inside data. */
function checkObjectPlaces(method: Method, { args, options }: Call, used: Handle[]): void {
  const places = [method.takesObject && args[0], options.has, options.hasNot, options.response, options.mask].flat();
  for (const handle of used.filter((each) => !livesInPage(each))) {
    const place = places.indexOf(handle.object);
    if (place < 0) {
      throw new TypeError(
        `A ${handle.className} cannot be passed as data. Use locator.evaluate, an element handle, or plain values.`,
      );
    }
    places.splice(place, 1);
  }
}

/** Checks what goes into a selector, and returns a bound on the selector's length. */
function selectorSize(method: Method, wires: unknown[], target: Handle, used: Handle[]): number {
  const text = JSON.stringify(wires.slice(0, method.selectors));
  if (HIDDEN_FRAME_STEP.test(text)) {
    throw denial(
      'not_permitted',
      "That selector is not available. Use frameLocator for a frame, and page.getByRef('e4') for a ref.",
    );
  }
  const size = used.reduce((sum, inner) => sum + 2 * inner.size, target.size + text.length + 50);
  if (size > MAX_SELECTOR) throw new RangeError('The selector is too long. Nest fewer locators.');
  return size;
}

/** Names the method that the code called, where a guard or a helper made other calls on its behalf. */
function relabel(error: unknown, label: string): unknown {
  if (error instanceof Error && !(error instanceof ToolFailure)) {
    error.message = stripVTControlCharacters(error.message).replace(/^\w+\.[\w$]+:/, () => `${label}:`);
  }
  return error;
}
