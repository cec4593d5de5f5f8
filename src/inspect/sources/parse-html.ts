import { Parser } from 'htmlparser2';

/** An opening tag, as it is written in a page or a template. */
export interface SourceTag {
  /** In lower case, as are the names of the attributes. */
  name: string;
  /** From 1. */
  line: number;
  attributes: Record<string, string>;
  /** The text from its end to the next tag, which for `<style>` and `<script>` is all that they hold. */
  text: string;
  /** Where that text begins. */
  textOffset: number;
}

/** The tags that a text really has, in their order. Templates and JSX pass too, since the parser rejects nothing. */
export function parseTags(source: string): SourceTag[] {
  const tags: SourceTag[] = [];
  let open: SourceTag | undefined;
  let [line, counted] = [1, 0];
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes, isImplied): void {
        if (isImplied) return;
        line += source.slice(counted, parser.startIndex).split('\n').length - 1;
        counted = parser.startIndex;
        open = { name: name.toLowerCase(), line, attributes, text: '', textOffset: parser.endIndex + 1 };
        tags.push(open);
      },
      ontext(text): void {
        if (open) open.text += text;
      },
      onclosetag(): void {
        open = undefined;
      },
    },
    { recognizeSelfClosing: true },
  );
  parser.end(source);
  return tags;
}
