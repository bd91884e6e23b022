// RTF writes an equation as Office Math does, with a group named `\mfoo` for each element `foo`.
import { Element, Text } from "domhandler";
import { type Equation, equationOf } from "../office/equations.ts";
import type { Characters, Encoding } from "./characters.ts";
import { findGroups, type Group, groupsIn, valueIn } from "./syntax.ts";

/** The equations of a `\mmath` group. */
export function equationsIn(math: Group, characters: Characters, encoding: Encoding): Equation[] {
  const elementsOf = (group: Group, isSetting: boolean): Element[] => {
    const name = /^m(?!argin)(.+)/.exec(group.name ?? "")?.[1];
    const children = (): Element[] => groupsIn(group).flatMap((child) => elementsOf(child, /Pr$/.test(name ?? "")));
    if (isSetting && name) return [new Element(name, { val: characters.plainText(group, encoding).trim() })];
    // Word puts the font before `\mr`, so that it does not name its group.
    if (!valueIn(group, "mr")) return name ? [new Element(name, {}, children())] : children();
    // A matrix's row has the same name as a run.
    if (groupsIn(group, "me").length > 0) return [new Element("mr", {}, children())];
    return [new Element("r", {}, [new Element("t", {}, [new Text(characters.plainText(group, encoding))])])];
  };
  return findGroups(math, "moMath").map((group) => equationOf(elementsOf(group, false)[0]));
}
