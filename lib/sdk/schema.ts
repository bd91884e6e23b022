import * as z from "zod";

/** How the host treats a path. `beside` gives an output its default name. */
export interface PathRole {
  /**
   * "any" is a file or a folder. "glob" also allows a glob. "tree" is a file, or a folder that the tool walks itself.
   */
  kind: "file" | "folder" | "any" | "glob" | "tree" | "output";
  beside?: {
    suffix?: string;
    extension?: string;
    /** Other suffixes. Each is used when the boolean argument of that name is true. */
    switched?: Record<string, string>;
  };
}

/** JSON Schema as zod writes it, with toolbox's own marks: `path`, `secret` and `helpOnly`. */
export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  path?: PathRole;
  secret?: boolean;
  /** The tool list leaves out the description and the maximum, which many tools would repeat. The help has them. */
  helpOnly?: boolean;
}

/** The schema of an object, such as a tool's input. */
export type ObjectSchema = Schema & { properties: Record<string, Schema> };

const schemas = new WeakMap<z.ZodRawShape, ObjectSchema>();

/** The JSON Schema of a shape: the form from which listings, flags, docs and path checks are all made. */
export function schemaOf(shape: z.ZodRawShape): ObjectSchema {
  let schema = schemas.get(shape);
  if (!schema) {
    schema = z.toJSONSchema(z.strictObject(shape), { io: "input", unrepresentable: "any" }) as ObjectSchema;
    schemas.set(shape, schema);
  }
  return schema;
}

/** The schemas that can apply at a place inside a value: several where there is a union. */
export function schemasAt(schema: Schema, place: PropertyKey[]): Schema[] {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...place.length ? [] : [schema], ...choices.flatMap((choice) => schemasAt(choice, place))];
  if (place.length === 0) return [schema];
  const [key, ...rest] = place;
  const named = schema.properties && Object.hasOwn(schema.properties, key) ? schema.properties[String(key)] : undefined;
  const inner = schema.items ?? named ?? schema.additionalProperties;
  return typeof inner === "object" ? schemasAt(inner, rest) : [];
}

/** The role of an argument that is a path, or a list of paths. */
export function pathRoleOf(schema: Schema): PathRole | undefined {
  return schema.path ?? schema.items?.path;
}
