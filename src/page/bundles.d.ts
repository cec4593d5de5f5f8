/** The text of an expression that evaluates, inside a page, to the module's exports. See scripts/page-bundle.ts. */
declare module '*?bundle' {
  const source: string;
  export default source;
}
