// Working time. A pause of over a minute without a key, a click or a scroll is idle, and is left
// out whole, as is any time in another tab or view.

const IDLE_SECONDS = 60;

export class Stopwatch {
  seconds = 0;
  #last = null;

  constructor() {
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
      addEventListener(type, () => this.#tick(), { capture: true, passive: true });
    }
    document.addEventListener("visibilitychange", () => this.#tick(!document.hidden));
  }

  start(seconds = this.seconds) {
    this.seconds = seconds;
    this.#last = performance.now();
  }

  pause() {
    this.#tick();
    this.#last = null;
  }

  /** The seconds since the last lap. */
  lap() {
    this.#tick();
    const seconds = Math.round(this.seconds * 100) / 100;
    this.seconds = 0;
    return seconds;
  }

  #tick(wasAway = false) {
    if (this.#last === null) return;
    const gap = (performance.now() - this.#last) / 1000;
    if (gap <= IDLE_SECONDS && !wasAway) this.seconds += gap;
    this.#last = performance.now();
  }
}
