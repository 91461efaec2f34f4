// The players' ratings, and what the game did to them. The page works without them.
import { get } from "../../site/js/api.js";
import { namesOf } from "../narrate.js";
import { changes } from "./page.js";

const LONGEST_WAIT_MS = 30000;

export class Ratings {
  #changed = changes();
  #answer = null;
  #timer = 0;
  #request = 0;

  constructor(feed, onChange) {
    Object.assign(this, { feed, onChange });
  }

  /** playing, pending, rated, unrated or voided. */
  get status() {
    return this.#answer?.status;
  }

  /** Why the game is not rated, if it is not. */
  get detail() {
    return this.#answer?.detail;
  }

  /** By position and name both, because seats are drawn anew at the start. */
  of(table, position) {
    return this.#answer?.seats.find(({ seat, name }) => seat === position && name === table.seats[position].name);
  }

  label(table, position) {
    const entry = this.of(table, position);
    return entry?.rating == null ? "" : `${entry.rating}${entry.provisional ? "?" : ""}`;
  }

  follow(table) {
    if (this.#changed(table.status, namesOf(table))) this.#fetch(700);
  }

  async #fetch(wait) {
    clearTimeout(this.#timer);
    const request = (this.#request += 1);
    let again;
    try {
      const answer = await get(this.feed.path("ratings/"));
      if (request !== this.#request) return;
      this.#answer = answer;
      again = answer.status === "pending";
      this.onChange();
    } catch (error) {
      again = error.passing;
    }
    if (again) this.#timer = setTimeout(() => this.#fetch(Math.min(LONGEST_WAIT_MS, wait * 1.5)), wait);
  }
}
