import { homedir } from "node:os";
import { join } from "node:path";

/** The variable from which a client takes the token for a team's server, so that no file holds it. */
export const TOKEN_VARIABLE = "TOOLBOX_TOKEN";

/** How Cursor and VS Code write the open folder. */
export const FOLDER_VARIABLE = "${workspaceFolder}";

/** One server in a client's file. */
export type Entry = Record<string, unknown>;

/** Where a client keeps its servers, and how it writes one. */
export interface ClientShape {
  /** Its file inside a project, if it reads one. */
  projectFile?: string;
  userFile(): string;
  /** The key of the table of servers. */
  table: string;
  /** What a local server's entry has besides its command. */
  local?: Entry;
  /** Undefined if its file cannot name a remote server. */
  remote?(url: string): Entry;
  /** The client's placeholder for the open folder, if it starts servers somewhere else. */
  projectVariable?: string;
  /** Whether it lays a project's entry over the user's key by key. */
  mergesScopes?: boolean;
  /** What is left for the user to do. */
  next: string;
}

function folderFrom(variable: string, ...usual: string[]): string {
  return Deno.env.get(variable) || join(homedir(), ...usual);
}

function applicationFile(...parts: string[]): string {
  const isMac = Deno.build.os === "darwin";
  return join(
    isMac ? join(homedir(), "Library/Application Support") : folderFrom("XDG_CONFIG_HOME", ".config"),
    ...parts,
  );
}

function bearer(prefix = ""): Entry {
  return { headers: { Authorization: `Bearer \${${prefix}${TOKEN_VARIABLE}}` } };
}

/** The clients that `toolbox install` knows. */
export const CLIENTS = {
  "claude-code": {
    projectFile: ".mcp.json",
    userFile: () => join(folderFrom("CLAUDE_CONFIG_DIR"), ".claude.json"),
    table: "mcpServers",
    local: { type: "stdio" },
    remote: (url) => ({ type: "http", url, ...bearer() }),
    next: "Start Claude Code, and approve the server if it asks.",
  },
  "claude-desktop": {
    userFile: () => applicationFile("Claude", "claude_desktop_config.json"),
    table: "mcpServers",
    next: "Quit Claude Desktop, and start it again.",
  },
  cursor: {
    projectFile: ".cursor/mcp.json",
    userFile: () => join(homedir(), ".cursor/mcp.json"),
    table: "mcpServers",
    local: { type: "stdio" },
    remote: (url) => ({ url, ...bearer("env:") }),
    projectVariable: FOLDER_VARIABLE,
    next: "Restart Cursor, and turn the server on in its MCP settings.",
  },
  vscode: {
    projectFile: ".vscode/mcp.json",
    userFile: () => applicationFile("Code/User/mcp.json"),
    table: "servers",
    local: { type: "stdio" },
    remote: (url) => ({ type: "http", url, ...bearer("env:") }),
    next: `In VS Code, run "MCP: List Servers", and start toolbox.`,
  },
  codex: {
    projectFile: ".codex/config.toml",
    userFile: () => join(folderFrom("CODEX_HOME", ".codex"), "config.toml"),
    table: "mcp_servers",
    mergesScopes: true,
    remote: (url) => ({ url, bearer_token_env_var: TOKEN_VARIABLE }),
    next: "Start Codex. It reads a project's file once you have trusted that project.",
  },
  gemini: {
    projectFile: ".gemini/settings.json",
    userFile: () => join(homedir(), ".gemini/settings.json"),
    table: "mcpServers",
    remote: (url) => ({ httpUrl: url, ...bearer() }),
    next: "Start Gemini CLI. It starts local servers once you have trusted the folder.",
  },
} satisfies Record<string, ClientShape>;

/** The name of a client. */
export type ClientName = keyof typeof CLIENTS;
