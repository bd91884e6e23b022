import { basename } from "node:path";
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { fold } from "#engines/search/terms.ts";
import { nameKey } from "../note/links.ts";
import { bareName, type Notes, onlyOne } from "../notes.ts";
import { labelOf } from "./contents.ts";
import { nameOf } from "./format.ts";
import { Library } from "./library.ts";

/** The text that the index has of a document, for a name that fits no note. `section` picks pages or places. */
export async function documentCalled(
  typed: string,
  section: string | undefined,
  notes: Notes,
): Promise<{ path: string; title: string; text: string; notice?: string }> {
  const { collection, context } = notes;
  const unread = await new Library(collection, context).catchUp("brief");
  const sql = "SELECT path, stage, problem FROM documents WHERE file NOT NULL AND file = path";
  const files = collection.database.all<{ path: string; stage: string | null; problem: string | null }>(sql);
  const fitting = (name: string): typeof files =>
    files.filter(({ path }) => {
      const bare = path.slice(0, -basename(path).length) + nameOf(path);
      return [path, bare].some((spelling) => nameKey(`/${spelling}`).endsWith(nameKey(`/${name}`)));
    });
  const whole = fitting(typed.replace(/^~(?=\/)/, context.settings.home));
  const file = onlyOne(typed, whole.length ? whole : fitting(bareName(typed)));
  if (!file) throw notes.missing(typed);

  const { path, stage, problem } = file;
  const ids = collection.database.column<number>("SELECT id FROM documents WHERE file = ? AND path != file", path);
  const parts = ids.map((id) => notes.get(id)).sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
  if (parts.length === 0) {
    const happened = problem ? `${path} is skipped: ${problem}` : `No text of ${path} is indexed${stage ? " yet" : ""}`;
    throw new ToolError("not_found", happened, "Open it with read_document");
  }
  const spaced = (text = ""): string => ` ${fold(text).replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
  const chosen = parts.filter((part) => !section || spaced(labelOf(part)).includes(spaced(section)));
  if (chosen.length === 0) {
    const labels = [...new Set(parts.flatMap((part) => labelOf(part) ?? []))];
    throw new ToolError("not_found", `${path} has no section "${section}"`, suggest(section!, labels));
  }
  const texts = chosen.map((part) => (part.page ? `<!-- ${labelOf(part)} -->\n` : "") + collection.textOf(part.path));
  const notice = stage ? unread : problem ? `Not all of it is here: ${problem}` : undefined;
  return { path, title: nameOf(path), text: texts.join("\n\n"), notice };
}
