import type { Machine } from "../harness.ts";
import { page } from "../pictures/draw.ts";
import { savePicture } from "../pictures/formats.ts";
import { needingOllama, startOllama } from "../servers/ollama.ts";
import { createScripted } from "../servers/scripted_models.ts";

export const needs = needingOllama();

export async function prepare(machine: Machine, servers: AsyncDisposableStack) {
  const ollama = servers.use(await startOllama());
  await createScripted(ollama, {
    clerk: { says: [`{"company": "HARBOUR CAFE", "date": "14 March", "total": "13.50"}`] },
  });
  Object.assign(machine.env, { OLLAMA_URL: ollama.url, GEMMA_MODEL: "clerk" });
  for (const name of "crash.png chart.png photo.jpg".split(" ")) {
    await savePicture(machine, name, page());
  }
  await savePicture(machine, "receipt.jpg", page(["HARBOUR CAFE", "14 March", "Total 18.50"]));
  await savePicture(machine, "before.png", page(["Your basket", "Total 18.50"]));
  await savePicture(machine, "after.png", page(["Your basket", "Total 21.00"]));
  await savePicture(machine, "scan.tif", page(), page(), page());
}
