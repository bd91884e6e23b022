import * as z from "zod";
import { configPath } from "#sdk";

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] as const;

const parameter = z.strictObject({
  type: z.enum(["string", "integer", "number", "boolean", "array"]).default("string").describe("An array holds texts"),
  description: z.string().optional(),
  default: z.union([scalar, z.array(z.string())]).optional(),
  required: z.boolean().optional().describe("True unless it has a default"),
  enum: z.array(scalar).min(1).optional(),
  pattern: z.string().optional().describe("A regular expression that a whole text must match"),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
});

const http = z.strictObject({
  url: z.string(),
  method: z.string().toUpperCase().refine((method) => METHODS.some((known) => known === method), {
    error: `Choose from ${METHODS.join(", ")}`,
  }).optional().describe("GET, or POST when there is a body"),
  query: z.record(z.string(), scalar).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  body: z.union([z.record(z.string(), z.unknown()), z.array(z.unknown())]).optional().describe("Sent as JSON"),
  pick: z.array(z.string().min(1)).optional().describe(`The fields of the reply to return, such as "plan.name"`),
  ca: configPath.optional().describe("A PEM file with a private certificate authority"),
});

const sql = z.strictObject({
  source: z.string().optional().describe("A Postgres source"),
  file: configPath.optional().describe("An SQLite file"),
  statement: z.string().trim().min(1).describe("One statement, with :name for each parameter"),
  max_rows: z.int().min(1).max(10_000).default(100),
});

const allow = z.strictObject({
  net: z.array(z.string()).optional().describe(`Hosts, such as "crm.internal:443"`),
  read: z.array(configPath).optional().describe("Files and folders"),
});

const description = z.string().trim().min(1).max(2_000);

const tool = z.strictObject({
  description: description.optional().describe("What it does and returns, for the model to read; a module has its own"),
  write: z.boolean().optional().describe("It changes state"),
  params: z.record(z.string(), parameter).optional(),
  http: http.optional(),
  sql: sql.optional(),
  command: z.array(z.string()).min(1).optional().describe("A program and its arguments"),
  module: configPath.optional().describe("A TypeScript file"),
  allow: allow.optional().describe("All that the module may reach"),
  allow_embedded_params: z.boolean().optional().describe(
    "Accept a {name} in an element of the command that holds spaces or quotes",
  ),
  cwd: configPath.optional().describe("The command's folder; the project by default"),
  env: z.record(z.string(), z.string()).optional().describe("The variables of the command or the module"),
});

/** The keys under `[tools.NAME]`. */
export const toolsSection = z.record(z.string(), tool).optional();

/** A module's description and parameters, and the hash of each of its files. */
export const moduleListing = z.object({
  description,
  params: z.record(z.string(), parameter).default({}),
  write: z.boolean().optional(),
  hashes: z.record(z.string(), z.string()),
});

export type ToolKeys = z.output<typeof tool>;
export type ParameterKeys = z.output<typeof parameter>;
