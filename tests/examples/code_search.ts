import type { Machine } from "../harness.ts";

const STORE = `export class Store {
  save(order: Order): void {}
}

export class CachedStore extends Store {
  save(order: Order): void {
    super.save(order);
  }
}

export class Draft {
  save(): void {}
}
`;
const CHECKOUT = `import { Draft, Store } from "./store.ts";

export function checkout(store: Store, draft: Draft, order: Order) {
  draft.save();
  store.save(order);
}

export function replay(target, order: Order) {
  target.save(order);
}
`;
const UPLOAD = `/** Tries again after a failure, up to three times. */
export async function retryUpload(file: File, attempt = 1) {
  const reply = await fetch("/files", { method: "PUT", body: file });
  return reply.ok || attempt === 3 ? reply : retryUpload(file, attempt + 1);
}
`;

export function prepare(machine: Machine) {
  machine.write("store.ts", STORE);
  machine.write("checkout.ts", CHECKOUT);
  machine.write("upload.ts", UPLOAD);
  machine.write("../other-project/session.go", "package session");
}
