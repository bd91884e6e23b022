// The indexes that a plan suggests: on the columns by which a fully scanned table is filtered, joined or sorted.
import pg from "pg";
import { functionName, namesOf, parseStatement, type TreeObject } from "#clients/postgres/guard/parser.ts";
import { isWastefulScan, type PlanNode } from "./steps.ts";

/** An index to consider. `keys` are SQL, such as `"email"` or `lower("email")`. */
export interface Candidate {
  table: string;
  keys: string[];
  /** Whether it serves a filter that keeps few rows, which makes it worth advising even unchecked. */
  isLikely: boolean;
}

/** A column, or its lower or upper case, as a condition uses it. */
interface Key {
  alias?: string;
  sql: string;
}

const RANGE_OPERATORS = ["<", "<=", ">", ">="];
const JOIN_CONDITIONS = ["Hash Cond", "Merge Cond", "Join Filter"];
const MOST_KEYS = 3;

/** The candidates of a plan that was made with VERBOSE, which names each table's schema. */
export async function candidatesOf(root: PlanNode): Promise<Candidate[]> {
  const nodes = nodesOf(root);
  const conditions = await Promise.all(
    nodes.flatMap((node) => JOIN_CONDITIONS.map((name) => comparisonsIn(node[name]))),
  );
  const joinKeys = conditions.flat().filter(({ operator }) => operator === "=").flatMap(({ sides }) => sides);
  const sortKeys = await Promise.all(nodes.map((node) => sortKeyOf(node["Sort Key"])));
  const candidates: Candidate[] = [];
  for (const scan of nodes.filter((node) => node["Node Type"] === "Seq Scan")) {
    const table = [scan.Schema, scan["Relation Name"]].map((name) => pg.escapeIdentifier(String(name))).join(".");
    const ownOf = (keys: (Key | undefined)[]): string[] =>
      keys.flatMap((key) => key && (key.alias ?? scan.Alias) === scan.Alias ? key.sql : []);
    // A column that is compared with another of the same row cannot be looked up.
    const filters = (await comparisonsIn(scan.Filter)).filter(({ sides }) => ownOf(sides).length === 1);
    const keysFor = (operators: string[]): string[] =>
      filters.filter(({ operator }) => operators.includes(operator)).flatMap(({ sides }) => ownOf(sides));
    const [equal, [range]] = [keysFor(["="]), keysFor(RANGE_OPERATORS)];
    const add = (keys: string[], isLikely = false): void => {
      if (keys.length > 0) candidates.push({ table, keys: [...new Set(keys)].slice(0, MOST_KEYS), isLikely });
    };
    // Only the last key of a B-tree can be searched as a range.
    add(range ? [...equal, range] : equal, isWastefulScan(scan));
    for (const key of ownOf(sortKeys)) add([...equal, key]);
    for (const key of ownOf(joinKeys)) add([key]);
  }
  return candidates;
}

function nodesOf(node: PlanNode): PlanNode[] {
  return [node, ...node.Plans?.flatMap(nodesOf) ?? []];
}

/** The comparisons that must all be true. A condition that names a subplan is not valid SQL, and gives none. */
async function comparisonsIn(condition: unknown): Promise<{ operator: string; sides: (Key | undefined)[] }[]> {
  const where = condition && (await parsed(`SELECT WHERE ${condition}`))?.SelectStmt?.whereClause;
  const conjuncts = (node: TreeObject): TreeObject[] =>
    node.BoolExpr?.boolop === "AND_EXPR" ? node.BoolExpr.args!.flatMap(conjuncts) : [node];
  return (where ? conjuncts(where as TreeObject) : []).flatMap(({ A_Expr }) =>
    A_Expr ? { operator: namesOf(A_Expr.name).at(-1)!, sides: [A_Expr.lexpr, A_Expr.rexpr].map(keyOf) } : []
  );
}

async function sortKeyOf(keys: unknown): Promise<Key | undefined> {
  if (!Array.isArray(keys)) return undefined;
  const [first]: TreeObject[] = (await parsed(`SELECT ORDER BY ${keys[0]}`))?.SelectStmt?.sortClause ?? [];
  return keyOf(first?.SortBy?.node);
}

function parsed(sql: string): Promise<TreeObject | undefined> {
  return parseStatement(sql).catch(() => undefined);
}

function keyOf({ ColumnRef, TypeCast, FuncCall }: TreeObject = {}): Key | undefined {
  // The plan shows a varchar column as cast to text.
  if (TypeCast) return namesOf(TypeCast.typeName?.names).at(-1) === "text" ? keyOf(TypeCast.arg) : undefined;
  if (FuncCall) {
    const name = functionName(FuncCall);
    const inner = name === "lower" || name === "upper" ? keyOf(FuncCall.args?.[0]) : undefined;
    return inner && { ...inner, sql: `${name}(${inner.sql})` };
  }
  const names = namesOf(ColumnRef?.fields);
  return names.at(-1) ? { alias: names.at(-2), sql: pg.escapeIdentifier(names.at(-1)!) } : undefined;
}
