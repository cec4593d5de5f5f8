const { apply, construct, getOwnPropertyDescriptor, defineProperty } = Reflect;

/** Taken before the page's scripts can replace it. */
export const listen = Function.prototype.call.bind(EventTarget.prototype.addEventListener);

/** Runs in place of a native function. `proceed` calls the native one, with the same arguments unless given others. */
type Around<Self> = (proceed: (args?: unknown[]) => unknown, args: unknown[], self: Self) => unknown;

/** Wraps a method or a setter in a proxy, which keeps its name, its length and its `[native code]` text. */
export function intercept<Self extends object>(owner: Self | undefined, key: string, around: Around<Self>): void {
  const descriptor = owner && getOwnPropertyDescriptor(owner, key);
  if (descriptor) wrap(owner, key, descriptor.set ? 'set' : 'value', around);
}

export function interceptGetter<Self extends object>(owner: Self | undefined, key: string, around: Around<Self>): void {
  if (owner && getOwnPropertyDescriptor(owner, key)?.get) wrap(owner, key, 'get', around);
}

function wrap<Self extends object>(
  owner: Self,
  key: string,
  slot: 'value' | 'get' | 'set',
  around: Around<Self>,
): void {
  const descriptor = getOwnPropertyDescriptor(owner, key) as PropertyDescriptor;
  const proxy = new Proxy(descriptor[slot] as (...args: unknown[]) => unknown, {
    apply: (native, self, args) => around((changed = args) => apply(native, self, changed), args, self),
  });
  defineProperty(owner, key, { ...descriptor, [slot]: proxy });
}

/** Calls `created` with each new instance of a global class. */
export function interceptNew<Instance>(name: string, created: (instance: Instance, args: unknown[]) => void): void {
  const descriptor = getOwnPropertyDescriptor(window, name);
  if (!descriptor) return;
  const value = new Proxy(descriptor.value, {
    construct(native, args, target): object {
      const instance = construct(native, args, target);
      created(instance as Instance, args);
      return instance;
    },
  });
  defineProperty(window, name, { value });
  defineProperty(value.prototype, 'constructor', { value });
}

/** Reads an option without running a getter, which the page would see run twice. */
export function ownValue(options: unknown, key: string): unknown {
  return typeof options === 'object' && options ? getOwnPropertyDescriptor(options, key)?.value : undefined;
}
