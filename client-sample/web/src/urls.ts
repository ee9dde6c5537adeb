/** The WebSocket URL for `ws://…`, `wss://…`, `http://…`, `https://…` or `HOST:PORT`. */
export function socketUrl(address: string): string {
  const url = parse(address.includes("://") ? address.replace(/^http/i, "ws") : `ws://${address}`);
  // The address is not quoted, in case it holds a password.
  if (!url || !/^wss?:$/.test(url.protocol)) {
    throw new TypeError("a server's URL must be like ws://HOST:PORT or wss://HOST:PORT");
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new TypeError("a server's URL takes no user, query or fragment; pass a token as `token`");
  }
  if (url.pathname === "/") url.pathname = "/ws";
  return url.href;
}

/** The URL of the node at HOST:PORT, with the scheme of the node that named it. */
export function ownerUrl(httpAddress: string, namedBy: string): string | undefined {
  if (!/^[\w.:[\]-]+$/.test(httpAddress)) return undefined;
  return parse(`${new URL(namedBy).protocol}//${httpAddress}/ws`)?.href;
}

function parse(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}
