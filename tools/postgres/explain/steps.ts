/** A node of EXPLAIN's JSON. */
export interface PlanNode {
  "Node Type": string;
  "Total Cost": number;
  "Plan Rows": number;
  Plans?: PlanNode[];
  [key: string]: unknown;
}

/** One step of a plan. */
export interface Step {
  depth: number;
  name: string;
  /** Its own part of the time, or without `analyze` of the cost, from 0 to 1. */
  share: number;
  estimated_rows: number;
  /** In each loop. */
  rows?: number;
  loops?: number;
  conditions: string[];
  advice: string[];
}

const CONDITIONS = [
  "Index Cond",
  "Recheck Cond",
  "Hash Cond",
  "Merge Cond",
  "Join Filter",
  "Filter",
  "Sort Key",
  "Group Key",
];
const MANY_ROWS = 1_000;
const MISJUDGED = 10;

/** A plan's steps, parents first. */
export function stepsOf(root: PlanNode): Step[] {
  const steps: Step[] = [];
  // `runs` is how often the planner expects a step to run, and `workers` how many processes share its loops.
  const visit = (node: PlanNode, depth: number, { runs, workers }: { runs: number; workers: number }): number => {
    const step = stepOf(node, depth);
    steps.push(step);
    const whole = step.loops === undefined
      ? node["Total Cost"] * runs
      : Number(node["Actual Total Time"]) * step.loops / workers;
    const children = node.Plans ?? [];
    const outerRows = children.find((child) => child["Parent Relationship"] === "Outer")?.["Plan Rows"] ?? 1;
    const below = children.map((child) => {
      const repeats = node["Node Type"] === "Nested Loop" && child["Parent Relationship"] === "Inner" &&
        !/Materialize|Memoize/.test(child["Node Type"]);
      const sharing = "Workers Launched" in node ? Number(node["Workers Launched"]) + 1 : workers;
      return visit(child, depth + 1, { runs: repeats ? runs * outerRows : runs, workers: sharing });
    });
    step.share = Math.max(below.reduce((rest, part) => rest - part, whole), 0);
    return whole;
  };
  visit(root, 0, { runs: 1, workers: 1 });
  const total = steps.reduce((sum, { share }) => sum + share, 0) || 1;
  return steps.map((step) => ({ ...step, share: Math.round(step.share / total * 1000) / 1000 }));
}

function stepOf(node: PlanNode, depth: number): Step {
  const relation = node["Relation Name"] ?? node["CTE Name"] ?? node["Function Name"];
  const name = [
    node["Subplan Name"] && `${node["Subplan Name"]}:`,
    node["Parallel Aware"] && "Parallel",
    node["Node Type"] === "ModifyTable" ? node.Operation : node["Node Type"],
    node["Join Type"] && node["Join Type"] !== "Inner" && `(${node["Join Type"]})`,
    relation && `on ${relation}${node.Alias && node.Alias !== relation ? ` ${node.Alias}` : ""}`,
    node["Index Name"] && `using ${node["Index Name"]}`,
  ].filter(Boolean).join(" ");
  return {
    depth,
    name,
    share: 0,
    estimated_rows: node["Plan Rows"],
    rows: node["Actual Rows"] as number | undefined,
    loops: node["Actual Loops"] as number | undefined,
    conditions: CONDITIONS.filter((key) => node[key]).map((key) => `${key}: ${[node[key]].flat().join(", ")}`),
    advice: adviceOn(node),
  };
}

/** Whether a step reads a whole table to keep a few rows. */
export function isWastefulScan(node: PlanNode): boolean {
  if (node["Node Type"] !== "Seq Scan" || !node.Filter) return false;
  const removed = Number(node["Rows Removed by Filter"]);
  if (Number.isNaN(removed)) return node["Total Cost"] > Math.max(node["Plan Rows"], 100);
  return removed > Math.max(Number(node["Actual Rows"]) * MISJUDGED, MANY_ROWS);
}

function adviceOn(node: PlanNode): string[] {
  const [estimate, rows] = [node["Plan Rows"], Number(node["Actual Rows"])];
  return [
    isWastefulScan(node) &&
    `It reads all of ${node["Relation Name"]} to keep a few rows: an index for its filter may help.`,
    // Fewer rows than expected may only mean that a LIMIT stopped it.
    rows > Math.max(estimate * MISJUDGED, MANY_ROWS) &&
    `It was expected to give ${estimate} rows, not ${rows}: try ANALYZE on its tables.`,
    (node["Sort Space Type"] === "Disk" || Number(node["Hash Batches"]) > 1 || Number(node["Disk Usage"]) > 0) &&
    "It spills to disk: more work_mem, or an index in that order, would help.",
  ].filter((advice) => typeof advice === "string");
}
