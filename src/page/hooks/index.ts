import { CrossWorldChannel } from '../channel.js';
import { installClock } from './clock.js';
import { watchEffects } from './effects.js';
import { placeSyntaxErrors } from './errors.js';
import { watchLocalWork } from './local-work.js';
import { watchMessages } from './messages.js';
import { watchNodes } from './nodes.js';
import { Recorder } from './recorder.js';
import { watchRequests } from './requests.js';
import { watchTimers } from './timers.js';

/** Runs in the page's own world, before its scripts. It leaves no global, and uses no array method or `JSON`. */
export function install(secret: string): void {
  const channel = new CrossWorldChannel(secret);
  if (channel.send('hello')) return;
  channel.on('hello', (event) => event.preventDefault());

  const recorder = new Recorder(channel);
  installClock(secret);
  watchTimers(recorder);
  watchRequests(recorder, watchMessages(recorder));
  watchLocalWork(recorder);
  watchEffects(recorder);
  watchNodes(channel);
  placeSyntaxErrors();
}
