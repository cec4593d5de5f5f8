declare module '*.js?bundle' {
  const script: string;
  export default script;
}
