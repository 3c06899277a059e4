// A client for `manpan bot`. One process answers for any number of tables. It needs only Node.js 18 or later.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/**
 * @typedef {[event: string, seat?: number | null, card?: string | null, value?: number]} Event
 * @typedef {{seat: number, hand: string[], history: Event[], balances?: number[], [field: string]: unknown}} View
 * @typedef {{view: View, game?: string, preset?: string, rules?: object, seed?: number}} Question
 */

export class ManpanBot {
  #process;
  #waiting = new Map();
  #nextId = 0;
  #failure;

  /**
   * @param {string} spec The player, such as "expert" or "easy/strategy.toml".
   * @param {{command?: string[], flags?: string[]}} [options] How to start manpan, and flags such as ["--game", "hoola"].
   */
  constructor(spec = "expert", { command = ["manpan"], flags = [] } = {}) {
    const [program, ...words] = [...command, "bot", ...flags, "--", spec];
    this.#process = spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] });
    this.#process.on("error", (error) => this.#fail(error));
    this.#process.on("close", (code, signal) => this.#fail(new Error(`manpan bot has ended (${signal ?? code})`)));
    this.#process.stdin.on("error", () => {}); // "close" reports it.
    createInterface({ input: this.#process.stdout }).on("line", (line) => this.#hear(JSON.parse(line)));
  }

  /**
   * Ask for a move, such as "play 1g". A bad question rejects its own promise, and no other.
   * @param {Question} question
   * @returns {Promise<string>}
   */
  move(question) {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = this.#nextId++;
      const line = JSON.stringify({ ...question, type: "question", id });
      this.#waiting.set(id, { resolve, reject });
      this.#process.stdin.write(line + "\n");
    });
  }

  /** Let the process answer what it has been asked, and end. */
  close() {
    this.#process.stdin.end();
  }

  #hear({ id, move, error }) {
    id ??= this.#waiting.keys().next().value; // Replies come in order, and one to an unreadable line has no id.
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error === undefined) resolve(move);
    else reject(new Error(error));
  }

  #fail(error) {
    this.#failure ??= error;
    for (const { reject } of this.#waiting.values()) reject(this.#failure);
    this.#waiting.clear();
  }
}
