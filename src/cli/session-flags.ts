import { BROWSER_FLAGS } from './browser-flags.js';
import type { Flags } from './flags.js';
import { PREVIEW_FLAGS } from './preview-flags.js';

/** The flags that describe a session, for `mcp` and for the shell commands. */
export const SESSION_FLAGS = {
  workspace: { value: 'folder', help: 'The project: previews and uploads come from it. Default: the current folder.' },
  untrusted: { help: "Run none of the workspace's scripts, and keep no site data." },
  mode: {
    value: ['agent', 'builder', 'learn', 'ask', 'plan'],
    help: 'Which kinds of tool are offered. Default: agent.',
  },
  access: { value: ['off', 'view', 'act'], help: 'Whether the agent may only look, or also act. Default: act.' },
  allow: {
    value: 'tool[@domain]',
    repeats: true,
    help: 'Do not ask about this tool, as in open_browser_page or open_browser_page@localhost.',
  },
  'allow-everything': { help: 'Ask nothing. What is denied stays denied.' },
  'allow-domain': {
    value: 'pattern',
    repeats: true,
    help: 'Reach only these hosts, as in example.com or *.example.com.',
  },
  'deny-domain': { value: 'pattern', repeats: true, help: 'Never reach these hosts. Beats --allow-domain.' },
  secret: {
    value: 'NAME@domain',
    repeats: true,
    help: 'Let the agent enter the environment variable NAME on this domain, without seeing it.',
  },
  'pass-env': {
    value: 'NAME',
    repeats: true,
    help: "Give a preview's server this variable, although it looks like a credential.",
  },
  'sensitive-fields': {
    value: ['protect', 'allow'],
    help: 'Whether password and card fields are closed to the agent. Default: protect.',
  },
  storage: {
    value: ['default', 'global', 'workspace', 'ephemeral'],
    help: 'Keep site data for all projects (the default), for this one, or not at all. With --http, clients share and keep logins only under global or workspace.',
  },
  settings: {
    value: 'file',
    help: "An editor's settings.json, for its domain rules and storage scope. Flags add to it.",
  },
  'result-chars': {
    value: 'number',
    help: 'The most characters in one result, or Infinity. Default: what fits in 10,000 tokens.',
  },
  'exclude-tools': { value: 'name', repeats: true, help: 'Leave these tools out.' },
  inspect: {
    value: ['local', 'all', 'off'],
    help: 'Where the agent may read bodies, headers and log lines. Default: local.',
  },
  reset: {
    value: 'command',
    help: "Puts the app's data back. With it, a replay's writes really go to the local server.",
  },
  'send-sign-in': { help: "Let a replay send a flow's sign-in to the local server without a question." },
  'max-routes': { value: 'number', help: 'The most routes of one app that verify checks. Default: 50.' },
  'no-verify-after-save': { help: 'Do not check other routes and flows in the background after a save.' },
  locale: { value: ['en', 'ru'], help: 'The language of questions. Default: en.' },
  ...PREVIEW_FLAGS,
  ...BROWSER_FLAGS,
} as const satisfies Flags;

export const MCP_FLAGS = {
  ...SESSION_FLAGS,
  http: {
    help: 'Serve over HTTP on loopback, to several clients. The bearer token is printed, or is TABWARDEN_MCP_TOKEN.',
  },
  port: { value: 'number', help: 'The port for --http, or 0 for any free one. Default: 8931.' },
} as const satisfies Flags;

export const START_FLAGS = {
  ...SESSION_FLAGS,
  idle: { value: 'seconds', help: 'End after this long with no command. Default: 1800.' },
} as const satisfies Flags;
