import { posix } from 'node:path';
import type { CdpResult, CdpTarget } from '../../browser/collectors/cdp-targets.js';
import { ignore } from '../../common/waiting.js';
import { importsOf, parseSheets } from '../sources/parse-css.js';
import { libraryAt, type SourcePlace } from '../sources/place.js';
import { type Position, SourceMap } from '../sources/source-map.js';
import { placeIn, type SourceResolver } from '../sources/source-resolver.js';
import { linesOf, type WorkspaceFile } from '../sources/workspace-files.js';
import { lineOfRule, rulesIn } from './find-rule.js';

export type MatchedStyles = CdpResult<'CSS.getMatchedStylesForNode'>;
export type CssRule = NonNullable<MatchedStyles['matchedCSSRules']>[number]['rule'];

const MAX_IMPORTS = 50;

interface SheetHeader {
  styleSheetId: string;
  sourceURL: string;
  sourceMapURL?: string;
  ownerNode?: number;
  /** Where the text of a `<style>` begins in its document, from 0. */
  startLine: number;
}

interface Sheet {
  text: string;
  map: SourceMap | undefined;
  /** The URL or path that it came from; empty for one that a script made. */
  name: string;
}

/** A document's style sheets and the rules that match its elements. The CSS domain is on only until `close`. */
export class StyleSheets {
  readonly #session: CdpTarget;
  readonly #sources: SourceResolver;
  readonly #headers = new Map<string, SheetHeader>();
  readonly #sheets = new Map<string, Promise<Sheet>>();

  constructor(session: CdpTarget, sources: SourceResolver) {
    this.#session = session;
    this.#sources = sources;
    session.on('CSS.styleSheetAdded', this.#add);
  }

  async matching(backendNodeId: number): Promise<MatchedStyles> {
    const session = this.#session;
    await Promise.all([session.send('DOM.getDocument', { depth: 0 }), session.send('CSS.enable')]);
    const { nodeIds } = await session.send('DOM.pushNodesByBackendIdsToFrontend', { backendNodeIds: [backendNodeId] });
    return session.send('CSS.getMatchedStylesForNode', { nodeId: nodeIds[0] ?? 0 });
  }

  /** Nothing for a rule that a script made. A place with no line is the file from which a tool generated the rule. */
  async placeOf({ styleSheetId = '', selectorList }: CssRule): Promise<SourcePlace | undefined> {
    const header = this.#headers.get(styleSheetId);
    const range = selectorList.selectors[0]?.range;
    if (!header || !range) return undefined;
    const found = await this.#sources.inTime(() => this.#find(header, range.startLine + 1, range.startColumn + 1));
    if (found || !header.sourceURL) return found;
    return (
      libraryAt(header.sourceURL) ?? {
        file: header.sourceURL,
        line: header.startLine + range.startLine + 1,
        status: 'unmapped',
      }
    );
  }

  close(): void {
    this.#session.off('CSS.styleSheetAdded', this.#add);
    this.#session.send('CSS.disable').catch(ignore);
    this.#session.send('DOM.disable').catch(ignore);
  }

  async #find(header: SheetHeader, line: number, column: number): Promise<SourcePlace | undefined> {
    const reading = this.#sheets.get(header.styleSheetId) ?? this.#read(header);
    this.#sheets.set(header.styleSheetId, reading);
    const { text, map, name } = await reading;
    const original = map?.originalOf({ line, column });
    if (!original) return name ? (libraryAt(name) ?? this.#findByText(name, text, { line, column })) : undefined;
    const place = await this.#sources.placeOfOriginal(original);
    if (place.status === 'workspace' || place.status === 'library' || !original.content) return place;
    // A map can stop at the output of an earlier step, such as Tailwind's, which may be named `app.css.css`.
    return (
      (await this.#findByText(original.source.replace(/(\.\w+)\.css$/, '$1'), original.content, original)) ?? place
    );
  }

  /** For a sheet with no map: the file is the sheet itself, or holds a rule with the same selector. */
  async #findByText(name: string, text: string, { line, column }: Position): Promise<SourcePlace | undefined> {
    const { folderOf } = this.#sources.tab.environment.sources;
    const copy = linesOf(text).join('\n');
    const holdsCopy = (source: string): boolean => linesOf(source).join('\n').includes(copy);
    const file = await this.#sources.files?.find(this.#sources.nameOf(name), holdsCopy);
    if (!file?.text) return file && placeIn(file);
    const [before = '', after] = linesOf(file.text).join('\n').split(copy, 2);
    if (after !== undefined) return placeIn(file, linesOf(before).length + line - 1);
    // A file of the same name on some other server says nothing about this sheet.
    if (/^https?:/.test(name) && !folderOf(name)) return undefined;
    const files = await this.#withImports(file);
    const found = lineOfRule(
      rulesIn(parseSheets(text)),
      { line, column },
      files.map((each) => rulesIn(parseSheets(each.text ?? ''))),
    );
    const holder = found && files[found.source];
    return holder ? placeIn(holder, found.line) : placeIn(file);
  }

  async #read({ styleSheetId, sourceURL, sourceMapURL, ownerNode }: SheetHeader): Promise<Sheet> {
    const { tab } = this.#sources;
    const [{ text }, owner] = await Promise.all([
      this.#session.send('CSS.getStyleSheetText', { styleSheetId }),
      ownerNode ? this.#session.send('DOM.describeNode', { backendNodeId: ownerNode }) : undefined,
    ]);
    // Vite gives a sheet no map by default, and names its file in an attribute.
    const attributes = owner?.node.attributes ?? [];
    const name = attributes.find((_, at) => at % 2 === 1 && attributes[at - 1] === 'data-vite-dev-id') ?? sourceURL;
    return { text, name, map: sourceMapURL ? await SourceMap.load(tab, sourceMapURL, name || tab.url) : undefined };
  }

  /** The files that a build has put into one sheet, in the order of their rules: imports first. */
  async #withImports(file: WorkspaceFile, seen = new Set([file.path])): Promise<WorkspaceFile[]> {
    const files: WorkspaceFile[] = [];
    for (const name of importsOf(parseSheets(file.text ?? ''))) {
      const path = posix.join(posix.dirname(file.path), name);
      const imported = seen.has(path) || seen.size > MAX_IMPORTS ? undefined : await this.#sources.files?.at(path);
      seen.add(path);
      if (imported) files.push(...(await this.#withImports(imported, seen)));
    }
    return [...files, file];
  }

  readonly #add = ({ header }: { header: SheetHeader }): void => void this.#headers.set(header.styleSheetId, header);
}
