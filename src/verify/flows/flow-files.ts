import { readdir, readFile } from 'node:fs/promises';
import { z } from 'zod';
import { errorCode, messageOf, ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import { replaceFile } from '../../storage/replace-file.js';
import { FLOW_VERSION, type Flow, flowSchema, type Scenario } from './flow.js';

const FLOWS_FOLDER = 'tabwarden/flows';

export const fileOf = (name: string): string => `${FLOWS_FOLDER}/${name}.json`;

/** The flows of a workspace, one file each. */
export class FlowFiles {
  readonly #resolvePath: (path: string) => Promise<string>;

  constructor(resolvePath: (path: string) => Promise<string>) {
    this.#resolvePath = resolvePath;
  }

  async names(): Promise<string[]> {
    const files = (await readdir(await this.#resolvePath(FLOWS_FOLDER)).catch(ignore)) ?? [];
    return files.flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []).sort();
  }

  async read(name: string): Promise<Flow> {
    const bytes = await readFile(await this.#resolvePath(fileOf(name))).catch(async (error: unknown) => {
      if (errorCode(error) !== 'ENOENT') throw error;
      const names = await this.names();
      const known = names.length > 0 ? `The flows are: ${names.join(', ')}.` : 'Keep one with save_flow.';
      throw new ToolFailure('unknown_flow', `There is no flow named ${JSON.stringify(name)}. ${known}`);
    });
    let parsed: unknown;
    try {
      parsed = JSON.parse(new TextDecoder().decode(bytes));
    } catch (error) {
      throw damaged(name, messageOf(error));
    }
    const { version } = Object(parsed);
    if (typeof version === 'number' && version > FLOW_VERSION) {
      const message = `${fileOf(name)} has a newer format (version ${version}), and was left alone. Update Tabwarden.`;
      throw new ToolFailure('bad_flow_file', message);
    }
    const { data, error } = flowSchema.safeParse(parsed);
    if (error) throw damaged(name, z.prettifyError(error));
    return data;
  }

  async write(name: string, flow: Flow): Promise<void> {
    const path = await this.#resolvePath(fileOf(name));
    await replaceFile(path, Buffer.from(`${JSON.stringify(flow, undefined, 2)}\n`));
  }

  /** The flow, with the steps and answers of the flows that it begins with. */
  async scenario(name: string, flow: Flow, later: string[] = []): Promise<Scenario> {
    const { after, app, time, readsAreRecorded, steps, answers } = flow;
    if (later.includes(name)) throw damaged(name, 'It begins with a flow that begins with it.');
    const first =
      after === undefined ? undefined : await this.scenario(after, await this.read(after), [...later, name]);
    return {
      kind: 'flow',
      name,
      app,
      time,
      steps,
      readsAreRecorded: readsAreRecorded ?? first?.readsAreRecorded,
      setup: first ? [...first.setup, ...first.steps] : [],
      answers: [...(first?.answers ?? []), ...answers],
    };
  }
}

export function damaged(name: string, content: string): ToolFailure {
  const message = `${fileOf(name)} is damaged, and was left alone. Mend it, restore it from git, or save the flow again.`;
  return new ToolFailure('bad_flow_file', message, { content });
}
