/**
 * Nothing for text that is not a URL. `URL.canParse` cannot tell: on Node 20 and 22, once it has been called a few
 * thousand times, it refuses hosts with Latin-1 letters.
 */
export function parseUrl(address: string, base?: string): URL | undefined {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}

export function withoutHash(url: string): string {
  return url.replace(/#.*/s, '');
}
