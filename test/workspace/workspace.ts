import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { workspaceTools } from 'tabwarden/workspace';
import { host } from '../host-tools/host.js';

/** A session with the workspace tools, in a folder that holds `files`. */
export async function workspace(files = {}, { toolOptions = {}, ...options } = {}) {
  const tools = workspaceTools(toolOptions);
  const started = await host({ files, tools: [tools], ...options });
  return {
    ...started,
    tools,
    call: (name: string, args = {}, callOptions = {}) => started.session.call(name, args, callOptions),
    bytes: (path: string) => readFile(join(started.root, path)),
    text: (path: string) => readFile(join(started.root, path), 'utf8'),
  };
}
