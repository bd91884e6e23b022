import type { Context } from "#sdk";
import type { Endpoint } from "#clients/http/mod.ts";

/** A Flipt server, as plain data for a sandbox. */
export interface FliptSource {
  endpoint: Endpoint;
  namespace: string;
  environment?: string;
}

/** A call to one Flipt. */
export type Flipt = Context<FliptSource>;

interface Targeting {
  segments?: string[];
  segmentOperator?: string;
}

/** A flag as Flipt v2 writes it. A field that has its default value may be left out. */
export interface RawFlag {
  key: string;
  name?: string;
  description?: string;
  type?: string;
  enabled?: boolean;
  variants?: { key: string }[];
  defaultVariant?: string;
  rules?: (Targeting & { distributions?: { variant: string; rollout?: number }[] })[];
  rollouts?: { segment?: Targeting & { value?: boolean }; threshold?: { percentage?: number; value?: boolean } }[];
}

/** A segment as both versions write it. */
export interface RawSegment {
  matchType?: string;
  constraints?: { property: string; operator: string; value?: string }[];
}

/** Where flags are. Every result says so. */
export interface Place {
  namespace: string;
  /** Only v2 has environments. */
  environment?: string;
  /** The environment that this one is a branch of. */
  branch_of?: string;
}

/** Such as "default", "production/default" or "trial/default (a branch of production)". */
export function describePlace({ namespace, environment, branch_of }: Place): string {
  return `${environment ? `${environment}/` : ""}${namespace}${branch_of ? ` (a branch of ${branch_of})` : ""}`;
}

/** Such as " in production/default". It is empty for v1, which has no environments. */
export function inEnvironment(place: Place): string {
  return place.environment ? ` in ${describePlace(place)}` : "";
}

/** The flags of one namespace, in either version. */
export interface Namespace {
  place: Place;
  /** The keys of all namespaces in the same environment. */
  siblings(): Promise<string[]>;
  list(page: { limit: number; offset?: number }): Promise<{ items: RawFlag[]; total: number; next_offset?: number }>;
  keys(): Promise<string[]>;
  flag(key: string): Promise<RawFlag>;
  segment(key: string): Promise<RawSegment>;
  /** Changes `enabled` and nothing else, and says what it was. */
  toggle(key: string, enabled: boolean): Promise<boolean>;
}

/** A flag in short. Its rules and rollouts are tried in order. */
export interface Flag {
  key: string;
  type: "boolean" | "variant";
  enabled: boolean;
  description?: string;
  variants: string[];
  default_variant?: string;
  rules: string[];
  rollouts: string[];
}

/** A flag with each rule and rollout as a line. */
export function flagOf(raw: RawFlag): Flag {
  const who = ({ segments = [], segmentOperator }: Targeting): string =>
    `segment ${segments.join(segmentOperator === "AND_SEGMENT_OPERATOR" ? " and " : " or ")}`;
  return {
    key: raw.key,
    type: raw.type === "BOOLEAN_FLAG_TYPE" ? "boolean" : "variant",
    enabled: raw.enabled ?? false,
    description: raw.description || (raw.name !== raw.key && raw.name) || undefined,
    variants: (raw.variants ?? []).map(({ key }) => key),
    default_variant: raw.defaultVariant || undefined,
    rules: (raw.rules ?? []).map((rule) => {
      const shares = (rule.distributions ?? []).map(({ variant, rollout = 0 }) => `${variant} ${rollout}%`);
      return `${who(rule)} → ${shares.join(", ") || "a match, with no variant"}`;
    }),
    rollouts: (raw.rollouts ?? []).map(({ segment, threshold }) => {
      const audience = segment ? who(segment) : `${threshold?.percentage ?? 0}% of entities`;
      return `${audience} → ${(segment ?? threshold)?.value ?? false}`;
    }),
  };
}

/** The keys of the segments that a flag's rules and rollouts name. */
export function segmentsOf({ rules = [], rollouts = [] }: RawFlag): string[] {
  return [...new Set([...rules, ...rollouts.map(({ segment }) => segment)].flatMap((part) => part?.segments ?? []))];
}
