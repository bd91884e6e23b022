import type { Source } from "../parsing/reader.ts";
import { Characters, type Encoding } from "./characters.ts";
import { type Group, isControl, isGroup, parseRtf } from "./syntax.ts";

/** The HTML that Outlook wrapped in RTF ([MS-OXRTFEX]). What `\htmlrtf` marks is not part of it. */
export function encapsulatedHtml(source: Source): string {
  const root = parseRtf(source);
  const characters = new Characters(root);
  const htmlOf = (group: Group, outer: Encoding & { isRtfOnly?: boolean }): string => {
    if (group.name === "htmltag") return characters.plainText(group, { standIns: outer.standIns });
    if (group.isOptional || /^(fonttbl|colortbl|stylesheet|pntext)$/.test(group.name ?? "")) return "";
    const state = { ...outer };
    return group.items.map((item) => {
      if (isGroup(item)) return htmlOf(item, state);
      const word = isControl(item) && item.word;
      if (isControl(item) && word === "htmlrtf") state.isRtfOnly = item.value !== 0;
      const text = word === "par" ? "\n" : characters.textOf(item, state);
      return state.isRtfOnly ? "" : text;
    }).join("");
  };
  return htmlOf(root, {});
}
