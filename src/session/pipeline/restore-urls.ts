import { invalidCall } from '../../common/failure.js';
import { holdsMark } from '../../common/redaction-constants.js';
import type { Redactor } from '../../redaction/redactor.js';
import type { Arguments, RegisteredTool } from './registered-tool.js';

/** Puts the token back into a URL that the agent was shown with a mark in its place. */
export function restoreUrls(args: Arguments, { touches }: RegisteredTool, redactor: Redactor, pageUrl?: string): void {
  for (const key of touches.urls ?? []) {
    const shown = args[key];
    if (typeof shown !== 'string' || !holdsMark(shown)) continue;
    args[key] = redactor.realUrl(shown, pageUrl);
    if (args[key] !== undefined) continue;
    const advice = 'Give the URL exactly as it was shown, click its link, or leave that part out.';
    throw invalidCall(`"${key}" holds a mark that stands for a secret. ${advice}`);
  }
}
