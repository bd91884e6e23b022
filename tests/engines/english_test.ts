import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isEnglish } from "#engines/embedding/english.ts";
import { MODELS, packedFolder } from "#host/models/manifest.ts";
import { needingFiles, PROJECT } from "../harness.ts";

const TOKENIZER = join(packedFolder(MODELS.embeddings, join(PROJECT, "dist/app")), "tokenizer.json");

const ENGLISH = [
  "dog",
  "wifi password",
  "What does my lease say about notice?",
  "postgres connection pooling",
  "kubernetes deployment rollback",
  "Met Søren and José at the café to plan the launch.",
  "Phosphorylation of ATM is induced by ionizing radiation.",
  "- [ ] buy milk\n- [x] call the plumber\nhttps://example.org/a/b",
];
const OTHER = [
  "10.0.3.17",
  "Wie lange ist die Kündigungsfrist?",
  "Hund Tierarzt Termin",
  "La configuration du service est une question importante pour la direction.",
  "recette du pain",
  "¿Cuándo vence el contrato de alquiler?",
  "Il contratto scade alla fine del mese.",
  "O pagamento da casa vence em maio.",
  "De huur gaat in maart omhoog.",
  "Umowa najmu kończy się w maju.",
  "Vuokrasopimus päättyy toukokuussa.",
  "Договор аренды заканчивается в мае.",
  "租约什么时候到期",
  "Dockerの設定を変更する方法",
  "ينتهي عقد الإيجار في مايو",
];

Deno.test("English is told from other languages by the model's vocabulary", needingFiles(TOKENIZER), () => {
  const { vocab } = JSON.parse(readFileSync(TOKENIZER, "utf8")).model;
  const passes = (text) => isEnglish(text, (word) => Object.hasOwn(vocab, word));
  assert.deepEqual(ENGLISH.filter((text) => !passes(text)), []);
  assert.deepEqual(OTHER.filter(passes), []);
});
