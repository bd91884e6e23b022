const TOKEN = new RegExp(
  [
    /(?<![\w$])[eE]'(?:[^'\\]|\\[^]|'')*'|'[^']*'|"[^"]*"|`[^`]*`/,
    /--[^\n]*|\/\*[^]*?\*\//,
    /(?<![\w$])\$(?<tag>[A-Za-z_]\w*|)\$[^]*?\$\k<tag>\$/,
    // A cast, and the colon of a slice such as a[1:n], are not parameters.
    /::|(?<![\w\]]):(?<name>[A-Za-z_]\w*)/,
    /(?<end>;)/,
  ].map(({ source }) => source).join("|"),
  "g",
);

const NULL_TEST = /^\s+(is\s+(not\s+)?|is|not)null\b/i;

/**
 * Replaces each `:name` in a statement with a numbered placeholder. Also returns the names in that order, and whether a
 * second statement follows.
 */
export function numberPlaces(statement: string, sign: "$" | "?"): { sql: string; names: string[]; several: boolean } {
  const names: string[] = [];
  let [sql, position, ended, several] = ["", 0, false, false];
  const add = (text: string, isComment = false): void => {
    if (!ended) sql += text;
    else several ||= !isComment && text.trim() !== "";
  };
  const numbers = new Map<string, number>();
  const placeFor = (name: string, following: string): string => {
    // Postgres infers a parameter's type from its first use, and IS NULL gives no type. So that test gets its own
    // placeholder, and the other uses still take the type of their column, such as uuid.
    if (sign === "$" && NULL_TEST.test(following)) return `$${names.push(name)}::text`;
    if (!numbers.has(name)) numbers.set(name, names.push(name));
    return `${sign}${numbers.get(name)}`;
  };
  for (const { 0: token, index, groups } of statement.matchAll(TOKEN)) {
    add(statement.slice(position, index));
    position = index + token.length;
    const { name, end } = groups!;
    if (end) ended = true;
    else if (name) add(placeFor(name, statement.slice(position)));
    else add(token, /^(--|\/\*)/.test(token));
  }
  add(statement.slice(position));
  return { sql, names, several };
}
