// A sandbox reaches the user's proxy through the variables of its process, and not through its grant. Deno then checks
// each request's own host against the grant, and the toolset can neither read the proxy's address nor ask it for more.

const PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"];
const THIS_MACHINE = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0"];

/** The proxy variables for a sandbox. As in curl, a name in lower case wins. Loopback always goes direct. */
export function proxyVariables(): Record<string, string> {
  const valueOf = (name: string): string | undefined => Deno.env.get(name.toLowerCase()) || Deno.env.get(name);
  const proxies = PROXIES.map((name) => [name, valueOf(name)?.trim()]).filter(([, address]) => address);
  const direct = valueOf("NO_PROXY")?.split(/[\s,]+/).filter(Boolean) ?? [];
  if (proxies.length === 0 || direct.includes("*")) return {};
  const hosts = direct.map((host) => host.replace(/^\*\./, "."));
  return { ...Object.fromEntries(proxies), NO_PROXY: [...THIS_MACHINE, ...hosts].join(",") };
}
