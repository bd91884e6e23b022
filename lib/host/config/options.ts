/** What the flags of every command say. */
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
  /** No flag gives these: they are the MCP roots of a client whose server found no project. */
  clientRoots?: string[];
  timeout?: number;
  maxOutputChars?: number;
  json: boolean;
}

/** Who is calling, and through what. */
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

/** Names that no tool may take, being commands. */
export const RESERVED_TOOLS: string[] = "serve tools permissions doctor install token audit context completion help"
  .split(" ");

/** Built-in names that a user's config could already have taken when they were added. They yield to a declared tool. */
export const YIELDING_NAMES: string[] = `documents read_document compare_documents stamp_pdf list_notes write_note
  code_outline code_references host_status disk_usage redis_get`.split(/\s+/);

/** Commands that yield likewise. */
export const YIELDING_COMMANDS: string[] = ["init", "models"];

/** Names that no argument may take, being flags of every command. */
export const RESERVED_ARGUMENTS: string[] = [
  ...["config", "user_config", "no_user_config", "toolsets", "write", "root", "default_roots", "no_default_roots"],
  ...["notes", "workflows", "project", "timeout", "max_output_chars", "json", "input", "check", "help", "version"],
];
