// Flying saucers: each holds the speed that goes farthest. Print notes with console.error.

const readline = require("node:readline");

let start;

function control({ velocity: [vx, vy] }) {
  const { c1, c2, c4 } = start.config;
  const bestSpeed = Math.sqrt(c1 / c2); // Towing one another in the wakes goes much farther.
  const flow = (2 * c1) / c4 + (bestSpeed - Math.hypot(vx, vy));
  return { flow, turn: (-Math.atan2(vy, vx) * 180) / Math.PI };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    start = message;
    console.log(JSON.stringify({ name: "JavaScript starter" }));
  } else if (message.type === "frame") {
    // A team's saucers are dealt to its pilots in turn.
    const team = message.state.saucers.filter((saucer) => saucer.team === start.seat % 2);
    const own = team.filter((_, place) => (2 * place) % start.seats === start.seat - (start.seat % 2));
    console.log(JSON.stringify({ frame: message.frame, input: { saucers: own.map(control) } }));
  }
});
