// Some functions take SQL as text and run it. This works out that text before the server does.
import type { FuncCall } from "libpg-query";
import { builtInName, functionName, namesOf, type TreeObject } from "./parser.ts";

/** A part of the text whose value only the server knows. The server quotes it as a name or as a literal. */
interface Hole {
  quotedAs: "name" | "literal";
}

/** Text with holes. `undefined` is a part that could be anything. */
type Pieces = (string | Hole | undefined)[];

/** The values of `$1`, `$2` and so on that are known to reach the server as they are, by number. */
export type TextParams = Map<number, string>;

/** SQL in which a unique marker stands for each hole. */
export interface NestedSql {
  sql: string;
  markers: { name: string[]; literal: string[] };
}

const NAME: Hole = { quotedAs: "name" };
const LITERAL: Hole = { quotedAs: "literal" };
const UNKNOWN: Pieces = [undefined];
const MARKER_PREFIX = `hole_${crypto.randomUUID()}_`;
// The characters that may come before a hole. Any other could join it in one token, as in pg_%I or E%L.
const BEFORE_HOLE = /[\s(,.=<>]/;
const AFTER_HOLE = /[\s),.=<>:;]/;
const FORMAT_SPECIFIER = /(%(?:\d+\$)?.?)/s;

/** Builds the statements that a call runs. `argument` gives an argument by its position, or else by its name. */
type Builder = (argument: (position: number, name?: string) => Pieces, args: TreeObject[]) => Pieces[];

const firstArgument: Builder = (argument) => [argument(0, "query")];

const BUILDERS = new Map<string, Builder>(Object.entries<Builder>({
  query_to_xml: firstArgument,
  query_to_xmlschema: firstArgument,
  query_to_xml_and_xmlschema: firstArgument,
  ts_stat: firstArgument,
  ts_rewrite: (argument, args) => args.length === 3 ? [] : [argument(1)],
  dblink: (argument) => [argument(1)],
  crosstab: (argument, args) => args.length === 1 || isInteger(args[1]) ? [argument(0)] : [argument(0), argument(1)],
  crosstab2: firstArgument,
  crosstab3: firstArgument,
  crosstab4: firstArgument,
  // These two paste their arguments, unquoted, into a query of their own.
  xpath_table: (argument) => [
    ["SELECT ", argument(0), ", ", argument(1), " FROM ", argument(2), " WHERE ", argument(4)].flat(),
  ],
  connectby(argument, args) {
    const [table, key, parent] = [argument(0), argument(1), argument(2)];
    const ordered = args.length === 7 || (args.length === 6 && !isInteger(args[4]));
    const select = ["SELECT ", key, ", ", parent, " FROM ", table];
    const where = [" WHERE ", parent, " = ", LITERAL, " AND ", key, " IS NOT NULL AND ", key, " <> ", parent];
    return [[...select, ...where, ...ordered ? [" ORDER BY ", argument(3)] : []].flat()];
  },
}));

/** Whether a function takes SQL as text and runs it. */
export function runsSql(name: string): boolean {
  return BUILDERS.has(name);
}

/** The statements that a call runs. One whose text cannot be known beforehand is `undefined`. */
export function nestedSqlOf(call: FuncCall, params: TextParams): (NestedSql | undefined)[] {
  const build = BUILDERS.get(functionName(call));
  return build?.((position, name) => piecesOf(argumentOf(call, position, name), params), call.args ?? []).map(join) ??
    [];
}

/** An argument of a call, whether it is given by position or as `name => value`. */
export function argumentOf(call: FuncCall, position: number, name?: string): TreeObject | undefined {
  const args: TreeObject[] = call.args ?? [];
  return args.find(({ NamedArgExpr }) => name && NamedArgExpr?.name === name)?.NamedArgExpr?.arg ?? args[position];
}

/** The text of an expression, if all of it is known beforehand. */
export function knownText(expression: TreeObject | undefined, params: TextParams): string | undefined {
  const pieces = piecesOf(expression, params);
  return pieces.every((piece) => typeof piece === "string") ? pieces.join("") : undefined;
}

/** The text parameters that are used once. A second use could give one a type that alters it, such as `name`. */
export function textParams(objects: TreeObject[], values: unknown[] = []): TextParams {
  const uses = Map.groupBy(objects.flatMap(({ ParamRef }) => ParamRef?.number ?? []), (number) => number);
  const params: TextParams = new Map();
  for (const [number, { length }] of uses) {
    const value = values[number - 1];
    if (length === 1 && typeof value === "string") params.set(number, value);
  }
  return params;
}

/** Whether each hole is a whole table name, column name or literal, so that no value can become a function call. */
export function holesAreValues({ markers }: NestedSql, objects: TreeObject[]): boolean {
  const names = new Set(objects.flatMap(({ RangeVar: table, ColumnRef: column }) => {
    // In `FROM %s f(x)`, a NULL would leave the call f(x).
    if (table && !table.alias?.colnames) return [table.catalogname, table.schemaname, table.relname];
    return namesOf(column?.fields).slice(0, 1);
  }));
  const literals = new Set(objects.map(({ A_Const }) => A_Const?.sval?.sval));
  return markers.name.every((marker) => names.has(marker)) && markers.literal.every((marker) => literals.has(marker));
}

function piecesOf(expression: TreeObject | undefined, params: TextParams): Pieces {
  const { A_Const, ParamRef, TypeCast, A_Expr, FuncCall } = expression ?? {};
  if (A_Const?.sval) {
    const text = A_Const.sval.sval ?? "";
    return text.includes(MARKER_PREFIX) ? UNKNOWN : [text];
  }
  if (ParamRef) return [params.get(ParamRef.number!)];
  // A type with a length, such as varchar(20), would cut the text.
  if (TypeCast && !TypeCast.typeName!.typmods && !TypeCast.typeName!.arrayBounds) {
    const type = builtInName(TypeCast.typeName!.names);
    if (type === "text" || type === "varchar") return piecesOf(TypeCast.arg, params);
    if (type === "regclass") return [NAME];
  }
  if (A_Expr?.kind === "AEXPR_OP" && builtInName(A_Expr.name) === "||") {
    return piecesOf(A_Expr.lexpr, params).concat(piecesOf(A_Expr.rexpr, params));
  }
  return FuncCall && !FuncCall.func_variadic ? piecesOfCall(FuncCall, params) : UNKNOWN;
}

function piecesOfCall({ funcname, args = [] }: FuncCall, params: TextParams): Pieces {
  switch (builtInName(funcname)) {
    case "quote_ident":
      return [NAME];
    case "quote_literal":
    case "quote_nullable":
      return [LITERAL];
    case "concat":
      // concat() skips a NULL, so a hole in it could vanish.
      return args.map((argument) => knownText(argument, params));
    case "format":
      return piecesOfFormat(args, params);
    default:
      return UNKNOWN;
  }
}

function piecesOfFormat(args: TreeObject[], params: TextParams): Pieces {
  const template = knownText(args[0], params);
  if (template === undefined) return UNKNOWN;
  let position = 0;
  const pasted = new Set<number>();
  return template.split(FORMAT_SPECIFIER).flatMap((part): Pieces => {
    if (!part.startsWith("%")) return [part];
    if (part === "%%") return ["%"];
    position = parseInt(part.slice(1)) || position + 1;
    if (part.endsWith("I")) return [NAME];
    if (part.endsWith("L")) return [LITERAL];
    // Pasting one argument many times could make the text far longer than the statement.
    if (!part.endsWith("s") || pasted.has(position)) return UNKNOWN;
    pasted.add(position);
    const pieces = piecesOf(args[position], params);
    // A NULL removes the whole argument, so an argument with a hole must contain nothing else.
    return pieces.length === 1 || pieces.every((piece) => typeof piece === "string") ? pieces : UNKNOWN;
  });
}

function join(allPieces: Pieces): NestedSql | undefined {
  const pieces = allPieces.filter((piece) => piece !== "");
  const nested: NestedSql = { sql: "", markers: { name: [], literal: [] } };
  for (const [index, piece] of pieces.entries()) {
    if (piece === undefined) return undefined;
    if (typeof piece === "string") {
      nested.sql += piece;
      continue;
    }
    const [before, after = " "] = [pieces[index - 1], pieces[index + 1]];
    if (typeof before !== "string" || !BEFORE_HOLE.test(before.at(-1)!)) return undefined;
    if (typeof after !== "string" || !AFTER_HOLE.test(after[0])) return undefined;
    const marker = MARKER_PREFIX + index;
    nested.markers[piece.quotedAs].push(marker);
    nested.sql += piece.quotedAs === "name" ? `"${marker}"` : `'${marker}'`;
  }
  return nested;
}

function isInteger(expression: TreeObject | undefined): boolean {
  return expression?.A_Const?.ival !== undefined;
}
