/** A result's lines as a text, ended by whatever makes the result incomplete. */
export function withNotice(lines: (string | false | undefined)[], { notice }: { notice?: string }): string {
  return [...lines, notice && `[${notice}]`].filter(Boolean).join("\n");
}

/** Several reasons for which a result is incomplete, as one. */
export function joinNotices(...notices: (string | undefined)[]): string | undefined {
  return notices.filter(Boolean).join(" ") || undefined;
}
