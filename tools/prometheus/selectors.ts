/** A metric that an expression reads, with the labels that it must equal. */
export interface Selector {
  metric: string;
  equals: [label: string, value: string][];
}

const TOKEN = /#.*|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`[^`]*`?|[\w:.]+|[=!]~|[!=]=|\S/g;
const LISTS_LABELS = /^(by|without|on|ignoring|group_left|group_right)$/i;
const KEYWORD = /^(and|or|unless|bool|offset|atan2|inf|nan)$/i;

/** The selectors in PromQL that the server has accepted. */
export function selectorsIn(expr: string): Selector[] {
  const tokens = (expr.match(TOKEN) ?? []).filter((token) => !token.startsWith("#"));
  const selectors: Selector[] = [];
  let at = 0;
  const takeThrough = (closing: string): string[] => {
    const end = tokens.indexOf(closing, at) + 1 || tokens.length;
    return tokens.slice(at, at = end);
  };
  while (at < tokens.length) {
    const token = tokens[at++];
    const next = tokens[at] ?? "";
    if (token === "[") takeThrough("]");
    else if (token === "{") selectors.push(selectorFrom("", takeThrough("}")));
    else if (LISTS_LABELS.test(token)) next === "(" && takeThrough(")");
    else if (/^[a-z_:]/i.test(token) && !KEYWORD.test(token) && !/^(\(|by|without)$/i.test(next)) {
      selectors.push(selectorFrom(token, next === "{" ? takeThrough("}") : []));
    }
  }
  return selectors.filter(({ metric }) => metric);
}

function selectorFrom(metric: string, tokens: string[]): Selector {
  const pairs = tokens.flatMap((token, at): Selector["equals"] =>
    token === "=" && at > 0 && /^["'`][^\\]+$/.test(tokens[at + 1] ?? "")
      ? [[tokens[at - 1].replace(/^"|"$/g, ""), tokens[at + 1].slice(1, -1)]]
      : []
  );
  return {
    metric: pairs.find(([label]) => label === "__name__")?.[1] ?? metric,
    equals: pairs.filter(([label, value]) => label !== "__name__" && value),
  };
}

/** A selector for every series of a metric, whatever letters its name has. */
export function wholeMetric(metric: string): string {
  return `{__name__=${JSON.stringify(metric)}}`;
}
