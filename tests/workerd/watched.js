// The Worker, with counts of what Cloudflare would charge for, and a switch that spends the objects' quota.

import worker, * as real from "./index.js";

const counts = { pages: 0, connections: 0, messages: 0, closes: 0, alarms: 0, reports: 0, writes: 0, wakings: 0, millisAtWork: 0 };
const COUNTED = { fetch: "connections", webSocketMessage: "messages", webSocketClose: "closes", alarm: "alarms", update: "reports" };
let isSpent = false;

function watched(Real) {
  class Watched extends Real {
    constructor(ctx, env) {
      super(ctx, env);
      counts.wakings += 1;
      for (const [owner, name] of [[ctx.storage.kv, "put"], [ctx.storage.kv, "delete"], [ctx.storage, "setAlarm"], [ctx.storage, "deleteAll"]]) {
        const write = owner[name].bind(owner);
        owner[name] = (...given) => ((counts.writes += 1), write(...given));
      }
    }
  }
  for (const [method, count] of Object.entries(COUNTED).filter(([method]) => Real.prototype[method])) {
    Watched.prototype[method] = async function (...given) {
      if (isSpent) throw new Error("Exceeded allowed volume of requests in Durable Objects free tier.");
      const start = Date.now();
      counts[count] += 1;
      const result = await Real.prototype[method].apply(this, given);
      counts.millisAtWork += Date.now() - start;
      return result;
    };
  }
  return Watched;
}

export const Room = watched(real.Room);
export const Directory = watched(real.Directory);

export default {
  fetch(request, env) {
    const { pathname } = new URL(request.url);
    if (pathname === "/test/counts") return Response.json(counts);
    if (pathname === "/test/spend-objects") return new Response(`${(isSpent = !isSpent)}`);
    counts.pages += 1;
    return worker.fetch(request, env);
  },
};
