import { CrossWorldChannel } from '../channel.js';
import { placeSyntaxErrors } from './errors.js';
import { watchLocalWork } from './local-work.js';
import { watchNodes } from './nodes.js';
import { PendingWork } from './pending-work.js';
import { watchReplies } from './replies.js';
import { watchRequests } from './requests.js';
import { watchTimers } from './timers.js';

/** Runs in the page's own world, before its scripts. It leaves no global, and uses no array method or `JSON`. */
export function install(secret: string): void {
  const channel = new CrossWorldChannel(secret);
  if (channel.send('hello')) return;
  channel.on('hello', (event) => event.preventDefault());

  const pendingWork = new PendingWork();
  channel.on('action', () => pendingWork.begin('action'));
  channel.on('rest', () => pendingWork.begin('rest'));
  channel.on('status', () => channel.send('answer', pendingWork.status()));
  channel.on('cause', () => channel.send('answer', pendingWork.inBackground ? 'background' : ''));

  watchTimers(pendingWork);
  watchRequests(pendingWork);
  watchReplies(pendingWork);
  watchLocalWork(pendingWork);
  watchNodes(channel);
  placeSyntaxErrors();
}
