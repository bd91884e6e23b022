import { centreY } from "#base/box.ts";
import type { Component } from "../prepare/ink.ts";

const MIN_MARKS = 8;

/** The marks, sorted from the left, less those that form a dotted or dashed line, which the engine reads as words. */
export function withoutLeaders(marks: Component[], usual: number): Component[] {
  const step = Math.max(usual / 6, 1);
  const open = new Map<number, Component[]>();
  const lines = new Map<Component, Component[]>();
  for (const mark of marks) {
    const level = Math.round(centreY(mark) / step);
    const reaches = (line?: Component[]): boolean => line !== undefined && mark.left - line.at(-1)!.right < 0.6 * usual;
    const line = [0, -1, 1].map((shift) => open.get(level + shift)).find(reaches) ?? [];
    line.push(mark);
    open.set(level, line);
    lines.set(mark, line);
  }
  return marks.filter((mark) => lines.get(mark)!.length < MIN_MARKS);
}
