import { ManpanBot } from "./manpan-bot.mjs";

const bot = new ManpanBot("expert", { flags: ["--game", "matgo", "--preset", "plain"] });
const floor = ["9p1", "2a", "2r", "3r", "5a", "8g", "9r", "11p1"];
const view = {
  seat: 0,
  hand: ["1g", "4a", "4r", "5p2", "6r", "8a", "9a", "9p2", "10p2", "12d"],
  history: floor.map((card) => ["floor", null, card]),
  balances: [50000, 50000],
};
console.log(await bot.move({ view }));
bot.close();
