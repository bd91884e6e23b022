import type { Machine } from "../harness.ts";

export async function prepare(machine: Machine) {
  machine.write("README.md", "# App\n");
  machine.write(".env", "PORT=8080\n");
  const session = await machine.serve();
  await session.data("word_count", { path: "README.md" });
  await session.data("task_add", { title: "Move uploads to S3" });
  await session.fails("read_document", { path: ".env" }, "denied");
}
