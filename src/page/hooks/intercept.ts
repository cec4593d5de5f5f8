const { apply, getOwnPropertyDescriptor, defineProperty } = Reflect;

/** Taken before the page's scripts can replace it. */
export const listen = Function.prototype.call.bind(EventTarget.prototype.addEventListener);

/** Runs in place of a native function. `proceed` calls the native one, with the same arguments unless given others. */
type Around<Self> = (proceed: (args?: unknown[]) => unknown, args: unknown[], self: Self) => unknown;

/** Wraps a method or a setter in a proxy, which keeps its name, its length and its `[native code]` text. */
export function intercept<Self extends object>(owner: Self | undefined, key: string, around: Around<Self>): void {
  const descriptor = owner && getOwnPropertyDescriptor(owner, key);
  if (!descriptor) return;
  const slot = descriptor.set ? 'set' : 'value';
  const proxy = new Proxy(descriptor[slot] as (...args: unknown[]) => unknown, {
    apply: (native, self, args) => around((changed = args) => apply(native, self, changed), args, self),
  });
  defineProperty(owner, key, { ...descriptor, [slot]: proxy });
}
