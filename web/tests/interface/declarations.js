// Lists what the package's types declare, a line for each member and overload, so that adding breaks no line.

import { readFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";
import { PACKAGE } from "../harness/browser.js";

const FORMAT = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias;

export function declarations() {
  const { exports } = JSON.parse(readFileSync(path.join(PACKAGE, "package.json")));
  const entries = Object.entries(exports).filter(([, { types }]) => types);
  const files = entries.map(([, { types }]) => path.join(PACKAGE, types));
  const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022 };
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();
  return entries.flatMap(([entry], at) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(files[at]));
    const lines = checker.getExportsOfModule(module).flatMap((each) => linesOf(each, checker));
    return lines.map((line) => `${path.posix.join("taffeta", entry)} ${line}`).sort();
  });
}

function linesOf(exported, checker) {
  const isAlias = exported.flags & ts.SymbolFlags.Alias;
  const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  if (symbol.flags & ts.SymbolFlags.TypeAlias) {
    const choices = type.isUnion() ? type.types : [type];
    return choices.map(
      (each) => `${symbol.name} = ${checker.typeToString(each, undefined, FORMAT)}`,
    );
  }
  const statics = symbol.flags & ts.SymbolFlags.Class ? [checker.getTypeOfSymbol(symbol)] : [];
  return [type, ...statics].flatMap((owner) =>
    owner
      .getProperties()
      .filter(isOurs)
      .flatMap((member) => {
        const name = `${owner === type ? "" : "static "}${checker.symbolToString(member)}`;
        const optional = member.flags & ts.SymbolFlags.Optional ? "?" : "";
        return formsOf(checker.getTypeOfSymbol(member), checker).map(
          (written) =>
            `${symbol.name}: ${name}${optional}: ${written.replaceAll(" | undefined", "")}`,
        );
      }),
  );
}

function formsOf(type, checker) {
  const overloads = type.getCallSignatures();
  if (overloads.length < 2) return [checker.typeToString(type, undefined, FORMAT)];
  const format = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.WriteArrowStyleSignature;
  return overloads.map((overload) => checker.signatureToString(overload, undefined, format));
}

/** Not private, and not inherited from the platform. */
function isOurs({ name, declarations = [] }) {
  const isInPackage = (node) =>
    path.resolve(node.getSourceFile().fileName).startsWith(path.join(PACKAGE, "dist"));
  return !name.startsWith("#") && declarations.some(isInPackage);
}
