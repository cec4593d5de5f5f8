// Preloaded into the dev servers. Next.js asks the registry for its latest version, and has no switch for that.
const { fetch } = globalThis;
globalThis.fetch = async (resource, options) => {
  const { hostname } = new URL(resource.url ?? resource);
  if (['', 'localhost', '127.0.0.1', '[::1]'].includes(hostname)) return fetch(resource, options);
  throw new TypeError(`The framework tests fetch nothing from ${hostname}.`);
};
