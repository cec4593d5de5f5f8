// To hold a new release: node_modules/.bin/tsx test/compat/surface.ts > test/compat/released-surface.txt
import { join, resolve } from 'node:path';
import ts from 'typescript';

const MAX_DEPTH = 6;

/**
 * A line for each thing that a program can name: each export, member, parameter, option and literal value.
 * An exported type is listed under its own name, and not again wherever it is used.
 */
export function surfaceOf(dist: string, entries: string[]) {
  const files = entries.map((entry) => join(dist, `${entry}.d.ts`));
  const program = ts.createProgram(files, { strict: true, module: ts.ModuleKind.NodeNext, types: ['node'] });
  const checker = program.getTypeChecker();
  const resolved = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exportsOf = (file: string) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  const exported = new Set(files.flatMap(exportsOf).map(resolved));
  const isOurs = (symbol: ts.Symbol) =>
    symbol.declarations?.every((each) => each.getSourceFile().fileName.startsWith(dist)) ?? true;
  const lines = new Set<string>();

  function visit(path: string, type: ts.Type, depth: number) {
    const symbol = type.aliasSymbol ?? type.symbol;
    if (depth > MAX_DEPTH || (depth > 0 && symbol && exported.has(symbol))) return;
    if (type.isStringLiteral()) return void lines.add(`${path} '${type.value}'`);
    if (type.isUnion()) return void type.types.map((each) => visit(path, each, depth + 1));
    if (checker.isArrayType(type) || type.symbol?.name === 'Promise') {
      return visit(path, checker.getTypeArguments(type as ts.TypeReference)[0], depth + 1);
    }
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return;
    for (const member of type.getProperties().filter(isOurs)) {
      if (member.name.startsWith('#') || member.name.startsWith('__') || member.name === 'prototype') continue;
      lines.add(`${path}.${member.name}`);
      visit(`${path}.${member.name}`, checker.getTypeOfSymbol(member), depth + 1);
    }
    for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
      const declaration = signature.getDeclaration();
      if (!declaration?.getSourceFile().fileName.startsWith(dist)) continue;
      if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Private) continue;
      for (const [at, parameter] of signature.parameters.entries()) {
        lines.add(`${path}(${at})`);
        visit(`${path}(${at})`, checker.getTypeOfSymbol(parameter), depth + 1);
      }
      const returnType = signature.getReturnType();
      if (!returnType.aliasSymbol?.name.endsWith('Result')) visit(`${path}()`, returnType, depth + 2);
    }
  }

  for (const [at, file] of files.entries()) {
    for (const each of exportsOf(file)) {
      const [path, symbol] = [`${entries[at]} ${each.name}`, resolved(each)];
      lines.add(path);
      if (symbol.flags & ts.SymbolFlags.Value) visit(path, checker.getTypeOfSymbol(symbol), 0);
      if (symbol.flags & ts.SymbolFlags.Type) visit(path, checker.getDeclaredTypeOfSymbol(symbol), 0);
    }
  }
  return [...lines].sort();
}

if (process.argv[1] === import.meta.filename) {
  const { exports } = (await import('../../package.json', { with: { type: 'json' } })).default;
  const entries = Object.values(exports).flatMap((entry) => /dist\/(.+)\.d\.ts/.exec(entry.types ?? '')?.[1] ?? []);
  console.log(surfaceOf(resolve(process.argv[2] ?? 'dist'), entries).join('\n'));
}
