import * as z from "zod";
import { shorten } from "#base/format.ts";
import { defineTool, pageOf, paging } from "#sdk";
import { type Alert, alertLine, alertOf, allRules, type RawRule, type RulePage } from "#engines/series/rules.ts";
import { get, type Grafana } from "./api.ts";

const STATES = ["firing", "error", "nodata", "pending", "normal"] as const;
const SPELLINGS: Record<string, string> = { alerting: "firing", recovering: "firing", inactive: "normal" };

export const grafanaAlerts = defineTool({
  name: "grafana_alerts",
  description: "Grafana's own alerts that are firing, pending or broken; or those in one state.",
  effect: "reads",
  input: { state: z.enum([...STATES, "all"]).optional(), ...paging(50) },
  positional: ["state"],
  paged: "alerts",
  async run({ state: wanted, ...page }, grafana: Grafana) {
    const rules = await allRules(async (query) =>
      (await get<{ data: RulePage }>(grafana, "prometheus/grafana/api/v1/rules", query)).data
    );
    const all = rules.filter(({ type }) => type !== "recording").flatMap(alertsOf);
    const inState = (state: string): Alert[] => all.filter((alert) => alert.state === state);
    const shown = STATES.filter((state) => wanted ? wanted === "all" || state === wanted : state !== "normal");
    const { items, ...rest } = pageOf(shown.flatMap(inState), page);
    const counts = Object.fromEntries(STATES.map((state) => [state, inState(state).length]));
    return { ok: counts.firing + counts.error === 0, counts, alerts: items, ...rest };
  },
  healthy: ({ ok }) => ok,
  render({ counts, alerts }) {
    const tally = Object.entries(counts).filter(([state, count]) => count || state === "firing");
    return [tally.map(([state, count]) => `${count} ${state}`).join(", "), ...alerts.map(alertLine)].join("\n");
  },
});

/** A rule's alerts, or the rule itself when it has none or cannot be evaluated. */
function alertsOf({ name, state = "inactive", health, lastError, annotations, alerts }: RawRule): Alert[] {
  const own = (alerts?.length ? alerts : [{ state: health === "nodata" ? health : state }])
    .map((alert) => ({ ...alertOf({ annotations, ...alert, state: stateOf(alert.state) }), name }));
  if (health !== "error") return own;
  const broken = { name, state: "error", labels: {}, summary: shorten(lastError ?? "", 300) };
  return [broken, ...own.filter(({ state }) => state === "firing")];
}

/** An alert's state is written like "Alerting" or "Normal (NoData)", and a rule's like "firing". */
function stateOf(written: string): string {
  const word = written.split(" ")[0].toLowerCase();
  return SPELLINGS[word] ?? word;
}
