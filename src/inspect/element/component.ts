import { posix } from 'node:path';
import type { CdpTarget } from '../../browser/collectors/cdp-targets.js';
import { ignore } from '../../common/waiting.js';
import { isOwn, libraryAt, type SourcePlace } from '../sources/place.js';
import { placeIn, type SourceResolver } from '../sources/source-resolver.js';
import { pathOf, type WorkspaceFile } from '../sources/workspace-files.js';
import { framesIn } from '../stack.js';
import { lineInHtml, lineInTemplate } from './find-tag.js';
import { type Probe, probeFramework, probeSchema, type Site } from './framework-probe.js';

/** How many sites outside libraries are reported: the element's own, and where its component is used. */
const OWN_SITES = 2;
const TEMPLATE_URL = /templateUrl\s*:\s*['"`]([^'"`]+)/;

/** Where a tag is written. */
export interface ComponentSite {
  /** The component whose code holds the tag. */
  component?: string;
  place?: SourcePlace;
}

export interface Origin {
  framework: Probe['framework'];
  /** The element's own tag, then the use of each component around it, as far as is known. */
  sites: ComponentSite[];
}

/** Which component made an element, and where. */
export async function originOf(session: CdpTarget, backendNodeId: number, sources: SourceResolver): Promise<Origin> {
  const probe = await runProbe(session, backendNodeId).catch(ignore);
  if (!probe) return { framework: undefined, sites: [] };
  const sites: ComponentSite[] = [];
  const isInApp = ({ place }: ComponentSite): boolean => isOwn(place);
  for (const site of probe.sites) {
    const place = probe.framework ? await placeOfSite(site, probe, sources) : await placeInHtml(site, probe, sources);
    sites.push({ ...(site.component && { component: site.component }), ...(place && { place }) });
    if (sites.filter(isInApp).length === OWN_SITES) break;
  }
  return { framework: probe.framework, sites: sites.slice(0, Math.max(sites.findLastIndex(isInApp), 0) + 1) };
}

async function runProbe(session: CdpTarget, backendNodeId: number): Promise<Probe> {
  const { objectId = '' } = (await session.send('DOM.resolveNode', { backendNodeId })).object;
  const call = { objectId, functionDeclaration: String(probeFramework), returnByValue: true, silent: true };
  const [{ result }] = await Promise.all([
    session.send('Runtime.callFunctionOn', call),
    session.send('Runtime.releaseObject', { objectId }),
  ]);
  return probeSchema.parse(result.value);
}

async function placeOfSite(
  site: Site,
  { framework }: Probe,
  sources: SourceResolver,
): Promise<SourcePlace | undefined> {
  // The first frame is React's own, which made the element.
  const frame = framesIn(site.stack ?? '')[1];
  if (frame) return frame.url.startsWith('<') ? undefined : inSavedFile(await sources.placeOf(frame), site, sources);
  if (!site.file) return undefined;
  const library = libraryAt(site.file);
  const file = library ? undefined : await sources.files?.find(site.file);
  if (!file) return library ?? { file: pathOf(site.file), line: site.line, status: 'external' };
  if (framework === 'Angular') return placeInAngular(site, file, sources);
  if (framework === 'Vue') return placeIn(file, lineInTemplate(file.text ?? '', site.tag));
  const place = placeIn(file, site.line);
  // Some build tools shift the lines that React 18 records, so a line counts only if it has a tag.
  const isShifted = framework === 'React' && file.text !== undefined && !place.code?.includes(`<${site.tag.name}`);
  return isShifted ? placeIn(file, lineInTemplate(file.text ?? '', site.tag)) : place;
}

/** React keeps the stack of an element's first rendering through hot updates, so its line may since have been rewritten. */
async function inSavedFile(place: SourcePlace, { tag }: Site, sources: SourceResolver): Promise<SourcePlace> {
  const file = place.status === 'changed' ? await sources.files?.at(place.file) : undefined;
  if (file?.text === undefined) return place;
  return placeIn(file, lineInTemplate(file.text, tag));
}

/** The template is in the component's file, or in one that the file names. */
async function placeInAngular(site: Site, file: WorkspaceFile, sources: SourceResolver): Promise<SourcePlace> {
  const lines = file.text?.split('\n') ?? [];
  const beforeClass = lines.slice(0, site.classLine).join('\n');
  const start = beforeClass.lastIndexOf('@Component');
  const decorator = beforeClass.slice(0, start).replace(/[^\n]/g, '') + beforeClass.slice(start);
  const templateUrl = TEMPLATE_URL.exec(decorator)?.[1];
  const template = templateUrl && (await sources.files?.at(posix.join(posix.dirname(file.path), templateUrl)));
  return template
    ? placeIn(template, lineInTemplate(template.text ?? '', site.tag))
    : placeIn(file, lineInTemplate(decorator, site.tag));
}

/** Only a preview is known to serve the workspace's HTML. */
async function placeInHtml({ tag }: Site, probe: Probe, sources: SourceResolver): Promise<SourcePlace | undefined> {
  if (!sources.tab.environment.sources.folderOf(probe.url)) return undefined;
  const file = await sources.files?.find(sources.nameOf(probe.url));
  const line = file?.text && lineInHtml(file.text, tag, probe);
  return file && line ? placeIn(file, line) : undefined;
}
