/** The values of the flags that every command takes. */
export interface Options {
  config: string[];
  userConfig: boolean;
  toolsets?: string[];
  write: string[];
  root: string[];
  defaultRoots: boolean;
  notes: string[];
  workflows: string[];
  project?: string;
  /** The client's MCP roots, if the server found no project. No flag sets these. */
  clientRoots?: string[];
  timeout?: number;
  maxOutputChars?: number;
  json: boolean;
}

/** Who is calling, and over which transport. */
export interface Caller {
  face: "cli" | "stdio" | "http";
  /** The token of a caller over HTTP. */
  token?: Token;
}

/** A bearer token's name and limits. With `roots` or a `project`, it has those folders and none of the server's. */
export interface Token {
  name: string;
  /** Names a cache that no other token shares. */
  id: string;
  toolsets?: string[];
  roots?: string[];
  project?: string;
  readOnly: boolean;
  /** Whether the system toolset may reach other hosts, the processes, and disks outside its roots. */
  systemWide?: true;
}

/** The names of commands, which a declared tool may not use. */
export const RESERVED_TOOLS: string[] = "serve tools permissions doctor install token audit context completion help"
  .split(" ");

/**
 * Built-in tools that were added after a release. If a user has declared a tool with such a name, the user's tool wins.
 */
export const YIELDING_NAMES: string[] = `documents read_document compare_documents stamp_pdf list_notes write_note
  code_outline code_references host_status disk_usage redis_get`.split(/\s+/);

/** The same, for commands. */
export const YIELDING_COMMANDS: string[] = ["init", "models"];

/** The names of the common flags, which an argument may not use. */
export const RESERVED_ARGUMENTS: string[] = [
  ...["config", "user_config", "no_user_config", "toolsets", "write", "root", "default_roots", "no_default_roots"],
  ...["notes", "workflows", "project", "timeout", "max_output_chars", "json", "input", "check", "help", "version"],
];
