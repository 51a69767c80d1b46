// A room's STUN and TURN servers. With the secrets TURN_KEY_ID and TURN_KEY_API_TOKEN, each room gets
// a password for Cloudflare's TURN service, and a new one when half of its time has passed.

const PASSWORD_SECONDS = 6 * 3600;
// In milliseconds: the timeout for the service's answer, and the wait after it has failed.
const PATIENCE = 1500;
const RETRY_GAP = 300_000;
// Any program can use the first, and a browser behind a strict firewall the second.
const USEFUL = /^turn:.*:3478\?transport=udp$|^turns:.*:443\?transport=tcp$/;

export class IceServers {
  constructor(env, storage) {
    [this.env, this.storage] = [env, storage];
    this.turn = (env.TURN_KEY_ID && storage.get("turn")) || { urls: [], renewAt: 0 };
  }

  urls() {
    return [...this.turn.urls, ...(this.env.ICE_SERVERS ?? "").split(/[\s,]+/).filter(Boolean)];
  }

  store() {
    if (this.env.TURN_KEY_ID) this.storage.put("turn", this.turn);
  }

  // Returns whether the service was asked.
  async renew() {
    if (!this.env.TURN_KEY_ID || Date.now() < this.turn.renewAt) return false;
    try {
      this.turn = { urls: await askForPassword(this.env), renewAt: Date.now() + (PASSWORD_SECONDS * 1000) / 2 };
    } catch (error) {
      console.error(`No TURN password: ${error.message}`);
      this.turn.renewAt = Date.now() + RETRY_GAP;
    }
    return true;
  }
}

async function askForPassword({ TURN_KEY_ID, TURN_KEY_API_TOKEN }) {
  const key = encodeURIComponent(TURN_KEY_ID.trim());
  const response = await fetch(`https://rtc.live.cloudflare.com/v1/turn/keys/${key}/credentials/generate-ice-servers`, {
    method: "POST",
    headers: { authorization: `Bearer ${TURN_KEY_API_TOKEN?.trim()}`, "content-type": "application/json" },
    body: JSON.stringify({ ttl: PASSWORD_SECONDS }),
    signal: AbortSignal.timeout(PATIENCE),
  });
  if (!response.ok) throw new Error(`the service answers with the error ${response.status}; check both secrets`);
  const { iceServers } = await response.json();
  return iceServers.flatMap(({ urls, username, credential }) =>
    urls.filter((url) => USEFUL.test(url)).map((url) => url.replace(":", () => `:${username}:${credential}@`)),
  );
}
