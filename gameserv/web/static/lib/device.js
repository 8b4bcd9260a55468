// The clipboard and the screen. Over plain http browsers withhold the modern APIs.

import { speaker } from "./sound.js";

/** Whether it worked; if not, the text is at least selected. @param {HTMLInputElement} box */
export async function copy(box) {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}

/** Keep the screen on, until the function returned is called. */
export function stayAwake() {
  const done = new AbortController();
  const { signal } = done;
  if (navigator.wakeLock) {
    holdWakeLock(signal);
  } else if (matchMedia("(pointer: coarse)").matches) {
    playBlankVideo(signal);
  }
  return () => done.abort();
}

/** @param {AbortSignal} signal */
function holdWakeLock(signal) {
  /** @type {WakeLockSentinel | null} */
  let lock = null;
  let asking = false;
  async function hold() {
    if (asking || (lock && !lock.released)) return;
    asking = true;
    lock = await navigator.wakeLock.request("screen").catch(() => null);
    asking = false;
    if (signal.aborted) lock?.release();
  }
  document.addEventListener("visibilitychange", hold, { signal });
  // Safari grants the lock only during a tap.
  addEventListener("click", hold, { signal, capture: true });
  signal.addEventListener("abort", () => lock?.release());
  hold();
}

/** A phone stays on for a video that has a sound track. @param {AbortSignal} signal */
function playBlankVideo(signal) {
  const video = Object.assign(document.createElement("video"), {
    className: "unseen",
    playsInline: true,
    ariaHidden: "true",
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
  const frames = setInterval(() => canvas.getContext("2d")?.fillRect(0, 0, 2, 2), 1000);
  const play = () => {
    video.srcObject ??= new MediaStream([
      ...canvas.captureStream().getTracks(),
      ...speaker().createMediaStreamDestination().stream.getTracks(),
    ]);
    video.play().catch(() => {}); // the next tap tries again
  };
  document.body.append(video);
  addEventListener("click", play, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(frames);
    video.remove();
  });
}
