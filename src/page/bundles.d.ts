/** The text of an expression that evaluates, inside a page, to the module's exports. See scripts/page-bundle.ts. */
declare module '*?bundle' {
  const source: string;
  export default source;
}

/** The text of a package's file. */
declare module '*?text' {
  const source: string;
  export default source;
}
