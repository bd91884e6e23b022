import type { Machine } from "../harness.ts";
import { page } from "../pictures/draw.ts";
import { savePicture } from "../pictures/formats.ts";
import { needingOllama, startOllama } from "../servers/ollama.ts";
import { createScripted } from "../servers/scripted_models.ts";

export const needs = needingOllama();

export async function prepare(machine: Machine, servers: AsyncDisposableStack) {
  const ollama = servers.use(await startOllama());
  await createScripted(ollama, {
    clerk: { says: [`{"company": "harbour office", "date": "Friday", "total": "318.50"}`] },
  });
  Object.assign(machine.env, { OLLAMA_URL: ollama.url, GEMMA_MODEL: "clerk" });
  for (const name of "receipt.jpg crash.png chart.png before.png after.png photo.jpg".split(" ")) {
    await savePicture(machine, name, page());
  }
  await savePicture(machine, "scan.tif", page(), page(), page());
}
