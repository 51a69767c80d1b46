// A video, encoded by the browser. `MediaRecorder` runs in real time, so a clip takes as long to make
// as to play.

// In order of preference: more chat apps play MP4.
const TYPES = ["video/mp4;codecs=avc1", "video/webm"];

export class Recording {
  constructor(width, height) {
    this.type = TYPES.find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
    if (!this.type) throw new Error("no recorder");
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.pen = canvas.getContext("2d");
    this.recorder = new MediaRecorder(canvas.captureStream(), { mimeType: this.type, videoBitsPerSecond: 2e6 });
    const parts = [];
    this.recorder.ondataavailable = ({ data }) => parts.push(data);
    this.recorder.onstop = async () => (this.bytes = new Uint8Array(await new Blob(parts).arrayBuffer()));
    document.addEventListener("visibilitychange", this);
  }

  // A hidden tab draws nothing, so pause the recording meanwhile.
  handleEvent() {
    if (document.hidden && this.recorder.state === "recording") {
      this.recorder.pause();
      this.pausedAt = performance.now();
    } else if (!document.hidden && this.recorder.state === "paused") {
      this.recorder.resume();
      this.began += performance.now() - this.pausedAt;
    }
  }

  seconds() {
    return this.began ? (performance.now() - this.began) / 1000 : 0;
  }

  add(pixels) {
    if (!this.began) this.recorder.start();
    this.began ??= performance.now();
    this.pen.putImageData(new ImageData(new Uint8ClampedArray(pixels), this.pen.canvas.width), 0, 0);
  }

  finish() {
    document.removeEventListener("visibilitychange", this);
    if (this.recorder.state !== "inactive") this.recorder.stop();
    return this.bytes;
  }

  extension() {
    return this.type.match(/video\/(\w+)/)[1];
  }
}
