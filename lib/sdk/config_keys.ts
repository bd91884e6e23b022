import * as z from "zod";
import { durationSeconds } from "#base/parse_time.ts";

const SIZE = /^(\d+(?:\.\d+)?) ?([kmg])i?b?$/i;

/** A path in the config. A toolset gets it as an absolute path, resolved from the folder of the config file. */
export const configPath: z.ZodString = z.string().min(1).meta({ path: { kind: "any" } });

/** A program in the config: a name to find on PATH, or a path, which arrives absolute. */
export const configProgram: z.ZodString = z.string().min(1).meta({ path: { kind: "file" } });

/** A value in the config that is masked wherever it shows up. */
export const configSecret: z.ZodString = z.string().meta({ secret: true });

/** A list of paths. A single path is accepted too. */
export const configPaths: z.ZodType<string[]> = z.union([z.array(configPath), configPath])
  .transform((paths) => [paths].flat());

/** Seconds, as a number or as text such as "26h". */
export const configSeconds: z.ZodType<number> = z.union([z.number(), z.string()])
  .transform((value) => Number(value) || (durationSeconds(String(value)) ?? 0))
  .refine((seconds) => seconds > 0, `Give seconds, or a time such as "90s" or "26h"`);

/** Bytes, as text such as "512MB", or as a number of `unit` bytes. */
export function configBytes(unit = 1): z.ZodType<number> {
  const toBytes = (value: number | string): number => {
    const [, amount, prefix] = SIZE.exec(String(value).trim()) ?? [];
    return prefix ? Number(amount) * 1024 ** ("kmg".indexOf(prefix.toLowerCase()) + 1) : Number(value) * unit;
  };
  return z.union([z.number(), z.string()]).transform(toBytes).refine(
    (bytes) => bytes >= 0,
    `Give a size such as "2GB"`,
  );
}

/** The smallest `max_output_chars`, which leaves room for the notice that a text was cut. */
export const MIN_OUTPUT_CHARS = 200;

/** The keys that belong to no toolset. */
export const coreKeys = {
  roots: configPaths.optional().describe("More folders that tools may use"),
  env_files: configPaths.optional().describe("More places where ${NAME} is looked up"),
  toolsets: z.array(z.string()).optional().describe(`Exactly these toolsets; "+name" adds to the defaults`),
  timeout: configSeconds.optional().describe("A call's deadline"),
  max_output_chars: z.int().min(MIN_OUTPUT_CHARS).optional().describe("The longest text sent over MCP"),
  max_memory: configBytes(1024 ** 2).optional().describe(`A sandbox's memory cap, in megabytes or as "2GB"`),
};

export type CoreConfig = z.output<z.ZodObject<typeof coreKeys>>;
