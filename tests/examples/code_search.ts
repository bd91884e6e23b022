import type { Machine } from "../harness.ts";

/** Delete this line once the console blocks of the page can run here. */
export const skipsConsole = true;

export function prepare(machine: Machine) {
  machine.write("../other-project/session.go", "package session");
  machine.write("client.go", "package app\n\nfunc (c *Client) Do() {}");
}
