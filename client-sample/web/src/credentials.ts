import type { SessionOptions } from "./options.js";
import { Code } from "./protocol.js";

/** The newest token, which all of a client's connections share. */
export class Credentials {
  token: string;
  private readonly freshToken: SessionOptions["freshToken"];

  constructor(options: SessionOptions) {
    this.token = options.token ?? "";
    this.freshToken = options.freshToken;
  }

  get canRefresh(): boolean {
    return this.freshToken !== undefined;
  }

  async refresh(): Promise<void> {
    const before = this.token;
    const fresh = await this.freshToken?.();
    // A token that was set in the meantime is the newer one.
    if (fresh && this.token === before) this.token = fresh;
  }

  /** Whether a new connection could fare better than one that offered a token and got this code. */
  mayMend(code: Code, offered: string | undefined): boolean {
    if (code !== Code.BAD_TOKEN && code !== Code.TOKEN_EXPIRED) return false;
    if (this.token !== offered) return true;
    return this.canRefresh && (code === Code.TOKEN_EXPIRED || this.token === "");
  }
}
