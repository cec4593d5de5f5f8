import { Channel } from '../channel.js';
import { placeSyntaxErrors } from './errors.js';
import { Ledger } from './ledger.js';
import { watchLocalWork } from './local-work.js';
import { watchNodes } from './nodes.js';
import { watchRequests } from './requests.js';
import { watchTimers } from './timers.js';

/** Runs in the page's own world, before its scripts. It leaves no global, and uses no array method or `JSON`. */
export function install(secret: string): void {
  const channel = new Channel(secret);
  if (channel.send('hello')) return;
  channel.on('hello', (event) => event.preventDefault());

  const ledger = new Ledger();
  channel.on('action', () => ledger.begin('action'));
  channel.on('rest', () => ledger.begin('rest'));
  channel.on('busy', ({ detail }) => {
    ledger.saysBusy = detail !== '';
  });
  channel.on('status', () => channel.send('answer', ledger.status()));
  channel.on('cause', () => channel.send('answer', ledger.inBackground ? 'background' : ''));

  watchTimers(ledger);
  watchRequests(ledger);
  watchLocalWork(ledger);
  watchNodes(channel);
  placeSyntaxErrors();
}
