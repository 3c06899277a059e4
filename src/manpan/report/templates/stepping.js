const frames = [...document.querySelectorAll("template")], last = frames.length - 1;
const [frame, slider, counter] = ["#frame", "#step", "output"].map(name => document.querySelector(name));
const rounds = frames.map(each => Number(each.dataset.round));
const startOf = round => (rounds.includes(round) ? rounds.indexOf(round) : round < 1 ? 0 : last);
let at = 0;

const steps = { first: () => 0, back: () => at - 1, next: () => at + 1, last: () => last };
const keys = {
  Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.next, End: steps.last,
  PageUp: () => startOf(rounds[Math.max(at - 1, 0)]), PageDown: () => startOf(rounds[at] + 1),
};

function show(wanted) {
  at = Math.min(Math.max(wanted, 0), last);
  frame.replaceChildren(frames[at].content.cloneNode(true));
  slider.value = at;
  counter.value = `${at} / ${last}`;
  for (const name in steps) {
    document.getElementById(name).ariaDisabled = at === (name === "first" || name === "back" ? 0 : last);
  }
}

slider.max = last;
slider.oninput = () => show(Number(slider.value));
for (const name in steps) document.getElementById(name).onclick = () => show(steps[name]());
document.onkeydown = event => {
  if (event.key in keys && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    show(keys[event.key]());
  }
};
show(steps[document.querySelector("main").dataset.opens]());
