// In a browser a panic cannot be caught, and matchbox panics when a WebRTC call fails, as one does
// on a bad offer from a peer. It also never closes a connection, nor keeps its channels from the
// garbage collector. And it sends no offer until every network has been tried, which takes 40 s
// if one cannot reach the STUN server. So it is given this connection class in place of the browser's.

const Original = globalThis.RTCPeerConnection;
const FALLIBLE = [
  "createOffer", "createAnswer", "setLocalDescription", "setRemoteDescription", "addIceCandidate",
];

// The keeper of whichever link is running now.
let running = null;

export class Keeper {
  connections = [];

  claim() {
    running = this;
  }

  close() {
    for (const connection of this.connections.splice(0)) {
      connection.onicecandidate = null;
      for (const channel of connection.channels) {
        channel.onopen = channel.onmessage = channel.onclose = channel.onerror = null;
      }
      connection.close();
    }
  }
}

export function accepts(urls, username, credential) {
  try {
    new Original({ iceServers: urls.length ? [{ urls, username, credential }] : [] }).close();
    return true;
  } catch {
    return false;
  }
}

if (Original) {
  class Guarded extends Original {
    channels = [];
    #onCandidate = null;
    #unsentCandidates = [];

    constructor(config) {
      super(config);
      running?.connections.push(this);
      this.addEventListener("icecandidate", (event) => {
        // Firefox marks the end of its candidates with an empty one.
        if (event.candidate?.candidate) this.#unsentCandidates.push(event);
        this.#sendCandidates();
      });
    }

    // This makes matchbox send the offer at once. The candidates follow as they are found.
    get iceGatheringState() {
      return "complete";
    }

    // matchbox listens only once it has the other side's description. Earlier candidates are kept.
    set onicecandidate(handler) {
      this.#onCandidate = handler;
      this.#sendCandidates();
    }

    #sendCandidates() {
      if (!this.#onCandidate) return;
      for (const event of this.#unsentCandidates.splice(0)) this.#onCandidate(event);
    }

    createDataChannel(...details) {
      const channel = super.createDataChannel(...details);
      this.channels.push(channel);
      return channel;
    }
  }
  for (const name of FALLIBLE) {
    // One bad candidate does no harm. After any other failure the link waits for its timeout.
    const instead = () => (name === "addIceCandidate" ? undefined : new Promise(() => {}));
    Guarded.prototype[name] = async function (...details) {
      try {
        return await Original.prototype[name].apply(this, details);
      } catch (error) {
        console.warn(`WebRTC: ${name}: ${error}`);
        return instead();
      }
    };
  }
  globalThis.RTCPeerConnection = Guarded;
}
