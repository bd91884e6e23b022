toolbox install claude-code --notes notes
toolbox install codex --scope user --toolsets +postgres --dry-run
