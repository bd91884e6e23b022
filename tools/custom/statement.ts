const TOKEN = new RegExp(
  [
    /(?<![\w$])[eE]'(?:[^'\\]|\\[^]|'')*'|'[^']*'|"[^"]*"|`[^`]*`/,
    /--[^\n]*|\/\*[^]*?\*\//,
    /(?<![\w$])\$(?<tag>[A-Za-z_]\w*|)\$[^]*?\$\k<tag>\$/,
    // A cast, and the colon of a slice such as a[1:n], are no parameters.
    /::|(?<![\w\]]):(?<name>[A-Za-z_]\w*)/,
    /(?<end>;)/,
  ].map(({ source }) => source).join("|"),
  "g",
);

/** An SQL statement with each `:name` as a numbered place, the names in that order, and whether another follows it. */
export function numberPlaces(statement: string, sign: "$" | "?"): { sql: string; names: string[]; several: boolean } {
  const names: string[] = [];
  let [sql, position, ended, several] = ["", 0, false, false];
  const add = (text: string, isComment = false): void => {
    if (!ended) sql += text;
    else several ||= !isComment && text.trim() !== "";
  };
  for (const { 0: token, index, groups } of statement.matchAll(TOKEN)) {
    add(statement.slice(position, index));
    position = index + token.length;
    const { name, end } = groups!;
    if (name && !names.includes(name)) names.push(name);
    if (end) ended = true;
    else add(name ? `${sign}${names.indexOf(name) + 1}` : token, /^(--|\/\*)/.test(token));
  }
  add(statement.slice(position));
  return { sql, names, several };
}
