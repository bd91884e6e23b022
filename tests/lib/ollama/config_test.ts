import assert from "node:assert/strict";
import { clientAddress } from "#clients/ollama/config.ts";

Deno.test("an address is taken in the forms that OLLAMA_HOST and other programs' settings have", () => {
  const forms = {
    "box": "http://box:11434",
    ":8080": "http://127.0.0.1:8080",
    "0.0.0.0:8080": "http://127.0.0.1:8080",
    "::1": "http://[::1]:11434",
    ' "http://box:8080/v1" ': "http://box:8080",
    "https://example.org/ollama/api/chat": "https://example.org/ollama",
  };
  for (const [typed, url] of Object.entries(forms)) assert.equal(clientAddress(typed), url);
});
