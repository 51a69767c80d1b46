// Stands in for what Cloudflare puts round a Worker: the static assets, the visitor's address, the
// daily limit on requests, and the TURN service.

const TYPES = { js: "text/javascript", wasm: "application/wasm", png: "image/png" };
let isSpent = false;

export default {
  async fetch(request, env) {
    const url = new URL(request.url);
    if (url.pathname === "/test/spend-requests") return new Response(`${(isSpent = !isSpent)}`);
    if (/^\/[\w./-]+\.\w+$/.test(url.pathname)) {
      const asset = await env.ASSETS.fetch(url);
      const type = TYPES[url.pathname.split(".").pop()] ?? "application/octet-stream";
      if (asset.ok) return new Response(asset.body, { headers: { "content-type": type } });
    }
    if (isSpent) return new Response("Error 1027", { status: 429 });
    url.protocol = request.headers.get("x-forwarded-proto") ?? "http";
    const passed = new Request(url, request);
    passed.headers.set("cf-connecting-ip", request.headers.get("x-forwarded-for") ?? "127.0.0.1");
    return env.WORKER.fetch(passed);
  },
};

// It answers as Cloudflare's docs show, for the key "key" and the token "token".
export const turnService = {
  async fetch(request) {
    const isRight =
      request.url === "https://rtc.live.cloudflare.com/v1/turn/keys/key/credentials/generate-ice-servers" &&
      request.headers.get("authorization") === "Bearer token";
    if (!isRight) return new Response("no such key", { status: 401 });
    const ways = ["turn:3478?transport=udp", "turn:53?transport=udp", "turn:80?transport=tcp", "turns:443?transport=tcp"];
    const urls = ways.map((way) => way.replace(":", ":127.0.0.1:"));
    const login = { username: `for${(await request.json()).ttl}`, credential: "password" };
    return Response.json({ iceServers: [{ urls: ["stun:127.0.0.1:3478"] }, { urls, ...login }] }, { status: 201 });
  },
};
