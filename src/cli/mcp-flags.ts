import { BROWSER_FLAGS } from './browser-flags.js';
import type { Flags } from './flags.js';

export const MCP_FLAGS = {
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
  'sensitive-fields': {
    value: ['protect', 'allow'],
    help: 'Whether password and card fields are closed to the agent. Default: protect.',
  },
  storage: {
    value: ['default', 'global', 'workspace', 'ephemeral'],
    help: 'Keep site data for all projects (the default), for this one, or not at all.',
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
  http: {
    help: 'Serve over HTTP on loopback, to several clients. The bearer token is printed, or is TABWARDEN_MCP_TOKEN.',
  },
  port: { value: 'number', help: 'The port for --http, or 0 for any free one. Default: 8931.' },
  locale: { value: ['en', 'ru'], help: 'The language of questions. Default: en.' },
  ...BROWSER_FLAGS,
} as const satisfies Flags;
