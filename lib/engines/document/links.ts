/** An address that is safe to link to. One that runs a script or opens a local file is rejected. */
export function safeLink(address: string | undefined): string | undefined {
  if (address?.startsWith("#")) return address;
  const url = URL.parse(address ?? "");
  return url && /^(https?|ftp|mailto|tel):$/.test(url.protocol) ? url.href : undefined;
}
