// Which of the passage the annotator has had on the screen. Nothing else may count as read.

const LEAST_MILLISECONDS = 1500; // Sooner than this, a key was meant for what was there before.

export class Sight {
  #unseen = [];
  #since = 0;

  /** @param {import("../reader.js").Reader} reader */
  constructor(reader) {
    this.reader = reader;
  }

  get hasSeenAll() {
    return !this.#unseen.length;
  }

  get isTooSoon() {
    return performance.now() - this.#since < LEAST_MILLISECONDS;
  }

  /** @param {Span} passage */
  watch(passage) {
    this.#unseen = this.reader.blocksOf(passage);
    this.#since = performance.now();
  }

  /** Whether that was the last of it. */
  look() {
    const had = this.hasSeenAll;
    this.#unseen = this.#unseen.filter((block) => !this.reader.showsEndOf(block));
    return this.hasSeenAll && !had;
  }

  readOn() {
    this.reader.bringUp(this.#unseen[0]);
  }
}
