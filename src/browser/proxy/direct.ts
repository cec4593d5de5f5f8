import dns from 'node:dns/promises';
import { isIP, type Socket } from 'node:net';
import { ignore } from '../../common/waiting.js';
import { RemoteSocket } from './relay.js';

/** How long an address has to itself before the next is tried beside it (RFC 8305). */
const HEAD_START_MS = 250;

export function withoutBrackets(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}

function isLocalName(host: string): boolean {
  return /(^|\.)localhost$/.test(host);
}

export function isLoopback(host: string): boolean {
  return isLocalName(host) || host === '[::1]' || (isIP(host) === 4 && host.startsWith('127.'));
}

/** The addresses of a host that needs no look-up. As in browsers, every name under localhost is loopback. */
export function fixedAddresses(host: string): string[] | undefined {
  if (isIP(withoutBrackets(host))) return [withoutBrackets(host)];
  return isLocalName(host) ? ['::1', '127.0.0.1'] : undefined;
}

const lookups = new Map<string, Promise<string[]>>();

/** A browser opens several connections to a host at once, and Node runs only two look-ups at a time. */
export function lookUp(host: string): Promise<string[]> {
  const lookup =
    lookups.get(host) ??
    dns
      .lookup(host, { all: true })
      .then((found) => found.map(({ address }) => address))
      .finally(() => lookups.delete(host));
  lookups.set(host, lookup);
  return lookup;
}

/**
 * Connects to whichever address answers first. The socket ends when `signal` aborts.
 * Node's own `autoSelectFamily` drops an attempt when it starts the next, which fails on a slow link:
 * https://github.com/nodejs/node/issues/54359
 */
export function connectToAny(addresses: readonly string[], port: number, signal: AbortSignal): Promise<Socket> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const untried = [...addresses];
    const attempts = new Set<Socket>();
    let timer: NodeJS.Timeout | undefined;
    let failure: unknown;

    function dropAllBut(winner?: Socket): void {
      clearTimeout(timer);
      for (const socket of attempts) if (socket !== winner) socket.destroy();
    }

    function tryNext(): void {
      clearTimeout(timer);
      const host = untried.shift();
      if (host === undefined) {
        if (attempts.size === 0) reject(failure);
        return;
      }
      const socket = new RemoteSocket({ allowHalfOpen: true }).setNoDelay().setKeepAlive(true, 45_000);
      socket.connect({ host, port });
      const onFailure = (error: Error): void => {
        // A machine without IPv6 fails those addresses for a reason that says nothing about the server.
        if (failure === undefined || isIP(host) === 4) failure = error;
        attempts.delete(socket);
        tryNext();
      };
      attempts.add(socket);
      socket.on('error', ignore).once('error', onFailure);
      socket.once('connect', () => {
        dropAllBut(socket.off('error', onFailure));
        resolve(socket);
      });
      if (untried.length > 0) timer = setTimeout(tryNext, HEAD_START_MS);
    }

    signal.addEventListener('abort', () => {
      dropAllBut();
      reject(signal.reason);
    });
    tryNext();
  });
}
