// A Matgo strategy in JavaScript: manpan compare "exec:node configs/matgo/my_bot.js" random
const month = (card) => parseInt(card);

function choose(view) {
  if (view.question === "go") return view.scores[1 - view.seat] < 3 && view.turns_left >= 4 ? "go" : "stop";
  if (view.question === "push") return "settle";
  const lying = new Set(view.floor.map(month));
  return view.moves.find((move) => lying.has(month(move.split(" ")[1]))) ?? view.moves[0];
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "question") console.log(JSON.stringify({ move: choose(message.view) }));
});
