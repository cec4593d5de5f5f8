import { CrossWorldChannel } from '../channel.js';
import { declineAppLinks } from './app-links.js';
import { declineDialogs } from './dialogs.js';
import { replacePickers } from './pickers.js';

/**
 * Runs in the page's own world whenever the tab changes hands, and before each document's scripts while the agent has
 * it. The browser's own dialogs are out of the agent's reach and swallow all input, so they must not open then.
 */
export function setDeclining(secret: string, isOn: boolean): void {
  const channel = new CrossWorldChannel(secret);
  if (channel.send('declining', isOn ? 'on' : '') || !isOn) return;

  let isDeclining = true;
  channel.on('declining', (event) => {
    event.preventDefault();
    isDeclining = event.detail !== '';
  });

  // The engine starts later than the page's first scripts, and then asks for what it missed.
  let missed: string | undefined;
  const report = (text: string): void => {
    missed = channel.send('declined', text) ? undefined : text;
  };
  channel.on('missed', () => missed && report(missed));

  const decline = (text: string): boolean => {
    if (isDeclining) report(text);
    return isDeclining;
  };
  declineAppLinks(decline);
  declineDialogs(decline);
  replacePickers();
}
