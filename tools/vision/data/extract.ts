import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { ask } from "../model.ts";
import type { Source } from "../pictures.ts";
import type { VisionContext } from "../settings.ts";
import { readPages } from "../text/read_pages.ts";
import { type Wanted, wantedShape } from "./shape.ts";
import { verify } from "./verify.ts";

interface Request extends Source, Wanted {
  language?: string;
  model?: string;
}

const TASK = "Fill in JSON that follows the schema below from this document. Copy each value as it is printed. " +
  "Use null for anything that is not there, and never guess.";
const ATTEMPTS = 2;

/** The model's answer, validated. It is not shown the OCR text, so that OCR is a second witness. */
export async function extract(
  request: Request,
  context: VisionContext,
): Promise<{ data: unknown; unverified: string[]; model: string }> {
  const { schema, format, faultIn } = wantedShape(request);
  const { pictures, about, text } = await readPages(request, context);
  let prompt = `${about}${TASK}\n${JSON.stringify(schema)}`;
  for (let attempt = 1;; attempt++) {
    const { text: answer, model } = await ask({ prompt, pictures, format, model: request.model }, context);
    const parsed = await Promise.try(() => JSON.parse(answer)).catch(() => undefined);
    const { data, unverified } = verify(parsed, text);
    const fault = parsed === undefined ? "it is not JSON" : faultIn(data);
    if (!fault) return { data, unverified, model };
    if (attempt === ATTEMPTS) {
      const happened = `The answer of ${model} does not fit the schema: ${fault}. It was: ${shorten(answer, 500)}`;
      throw new ToolError("unavailable", happened, "Loosen the schema, or choose another model");
    }
    prompt += `\nThis answer was refused, because ${fault}: ${shorten(answer, 2_000)}`;
  }
}
