// Sound, gamepads, the keyboard's layout, and the mouse beyond the window's edge.

let audio;

// Otherwise an iPhone's silent switch mutes the game, whatever its volume is set to.
if (navigator.audioSession) navigator.audioSession.type = "playback";

// A browser lets audio start only from a user gesture.
for (const kind of ["pointerup", "touchend", "keydown"]) {
  addEventListener(kind, () => {
    audio ??= globalThis.AudioContext && new AudioContext({ latencyHint: "interactive" });
    audio?.resume().catch(() => {});
  });
}

// The time constant of a gain change, in seconds. A sudden change would click.
const GLIDE = 0.005;

// Compensates for the panner, which halves each side's power in the middle.
const boosted = (gain) => gain * Math.SQRT2;

function start(samples, sampleRate, gain, pan, loop) {
  if (audio?.state !== "running" || samples.length === 0) return undefined;
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(audio, { buffer, loop });
  const volume = new GainNode(audio, { gain: boosted(gain) });
  const panner = new StereoPannerNode(audio, { pan });
  source.connect(volume).connect(panner).connect(audio.destination);
  source.start();
  return { source, volume, panner };
}

function fadeOut({ source, volume }) {
  volume.gain.setTargetAtTime(0, audio.currentTime, GLIDE);
  source.stop(audio.currentTime + 8 * GLIDE);
}

// Maps each one-shot voice to its sound's id.
const playing = new Map();

export function play(id, samples, sampleRate, gain, pan) {
  const voice = start(samples, sampleRate, gain, pan, false);
  if (!voice) return;
  playing.set(voice, id);
  voice.source.onended = () => playing.delete(voice);
}

export function stop(id) {
  for (const [voice, own] of playing) if (own === id) fadeOut(voice);
}

// The voices of the loops requested by the previous frame, and by this one.
let oldLoops = new Map();
let newLoops = new Map();

export function repeat(id, copy, samples, sampleRate, gain, pan) {
  const key = `${id} ${copy}`;
  const voice = oldLoops.get(key) ?? start(samples, sampleRate, gain, pan, true);
  if (!voice) return;
  voice.volume.gain.setTargetAtTime(boosted(gain), audio.currentTime, GLIDE);
  voice.panner.pan.setTargetAtTime(pan, audio.currentTime, GLIDE);
  oldLoops.delete(key);
  newLoops.set(key, voice);
}

export function endOtherLoops() {
  oldLoops.forEach(fadeOut);
  oldLoops = newLoops;
  newLoops = new Map();
}

// A hidden tab draws no frame that could stop the loops.
document.addEventListener("visibilitychange", endOtherLoops);

// In the Gamepad API's standard layout: Start, and then the buttons in the order of `PadInput`.
const BUTTONS = [9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 14, 13, 15];

function connectedPads() {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad?.connected);
  } catch {
    // An insecure page may lack `getGamepads`, and an iframe may be forbidden to call it.
    return [];
  }
}

export function readPads() {
  return connectedPads().flatMap(({ index = 0, axes, buttons }) => [
    index,
    ...[0, 1, 2, 3].map((axis) => axes[axis] ?? 0),
    ...BUTTONS.map((button) => buttons[button]?.value ?? 0),
  ]);
}

const codes = (prefix, names) => [...names].map((name) => prefix + name);
const KEY_ROWS = [
  [...codes("Digit", "1234567890"), "Minus", "Equal"],
  [...codes("Key", "QWERTYUIOP"), "BracketLeft", "BracketRight"],
  [...codes("Key", "ASDFGHJKL"), "Semicolon", "Quote"],
  [...codes("Key", "ZXCVBNM"), "Comma", "Period", "Slash"],
];
let layout;

// Only Chromium reports the layout, and only to a secure page. Elsewhere each key is learnt when pressed.
navigator.keyboard?.getLayoutMap?.().then(
  (map) => (layout = KEY_ROWS.flat().map((code) => [...(map.get(code) || " ")][0]).join("")),
  () => {},
);

export function takeLayout() {
  const taken = layout;
  layout = undefined;
  return taken;
}

let pointerStamp = 0;
for (const kind of ["mousemove", "touchstart", "touchmove"]) {
  addEventListener(kind, ({ timeStamp }) => (pointerStamp = timeStamp), { capture: true, passive: true });
}

export const pointerAge = () => Math.max(performance.now() - pointerStamp, 0) / 1000;

// A page gets mouse events from outside its window only while a button is held or the pointer is
// locked. So a click in a match locks the pointer, until Esc.
const canvas = document.querySelector("canvas");
const isLocked = () => document.pointerLockElement === canvas;
let isSteering = false;
let place = [0, 0];
let isNews = false;

canvas.addEventListener("click", ({ clientY }) => {
  const isOnBar = clientY > innerHeight - 48;
  if (isSteering && !isOnBar && getComputedStyle(canvas).cursor === "none") {
    canvas.requestPointerLock?.()?.catch(() => {});
  }
});

function follow(event) {
  if (isLocked()) {
    const within = (value, most) => Math.min(Math.max(value, 0), most);
    place = [within(place[0] + event.movementX, innerWidth), within(place[1] + event.movementY, innerHeight)];
    // gl.js would report the position where the lock began.
    event.stopPropagation();
  } else {
    place = [event.clientX, event.clientY];
  }
  isNews = isLocked() || event.target !== canvas;
}

document.addEventListener("mousemove", follow, { capture: true });
document.documentElement.addEventListener("mouseleave", follow);

export function farMouse(isNowSteering) {
  isSteering = isNowSteering;
  if (!isSteering && isLocked()) document.exitPointerLock();
  const news = isNews && isSteering ? place : [];
  isNews = false;
  return news;
}
