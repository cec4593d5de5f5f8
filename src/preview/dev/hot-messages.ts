/** What a dev server's message to its page says about a save. */
export interface HotMessage {
  phase: 'building' | 'built' | 'update';
  error?: string | undefined;
}

/** The message types of Vite (and so Astro, Nuxt, SvelteKit and Angular), webpack, Next.js and Parcel. */
const PHASES: [HotMessage['phase'], RegExp][] = [
  ['building', /^(?:invalid|building)$/],
  ['built', /^(?:ok|still-ok|warnings|errors|built|sync|error)$/],
  [
    'update',
    /^(?:update|full-reload|reload|reloadPage|static-changed|serverComponentChanges|angular:component-update)$/,
  ],
];

/** Nothing for any other message: a heartbeat, or the app's own. */
export function readMessage(text: string): HotMessage | undefined {
  try {
    const { type, action, event, err } = JSON.parse(text);
    const name = type === 'custom' ? event : (type ?? action);
    const phase = PHASES.find(([, names]) => names.test(name))?.[0];
    const error = name === 'error' && err ? [err.message, err.id, err.frame].filter(Boolean).join('\n') : undefined;
    return phase && { phase, error };
  } catch {
    return undefined;
  }
}
