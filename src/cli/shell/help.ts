import { BrowserSession, memoryStorage } from '../../index.js';
import type { ToolCommand } from './commands.js';
import { toolHelp } from './tool-arguments.js';

const OF_VERIFY = `
  --report <folder>
      Write index.html, with pictures, and summary.md

It exits with 0 if nothing changed, 1 if something did, and 2 if it could not compare. Where no background
process runs, it starts none, and takes the flags of "tabwarden start".`;

export async function helpFor(name: string, command: ToolCommand): Promise<string> {
  const session = await BrowserSession.launch({ storage: memoryStorage() });
  const tool = session.tools().find((each) => each.name === command.tool);
  await session.close();
  if (!tool) throw new Error(`There is no tool named ${command.tool}.`);
  return toolHelp(name, command, tool) + (name === 'verify' ? OF_VERIFY : '');
}
