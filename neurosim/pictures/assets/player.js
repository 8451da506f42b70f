// Shows and hides. Every number and word was made in Python.
"use strict";
const element = (id) => document.getElementById(id);
const { moments, seconds } = JSON.parse(element("data").textContent);
const last = moments.length - 1;
let now = 0;
let timer = null;

// What each label says before any moment has written on it.
const blank = {};
for (const moment of moments) {
  for (const id in moment.writes) {
    blank[id] ??= [element(id).querySelector("text").textContent, ""];
  }
}

function show(index) {
  for (const id of moments[now].lit) element(id).classList.remove("on");
  now = Math.max(0, Math.min(last, index));
  const moment = moments[now];
  for (const id of moment.lit) element(id).classList.add("on");

  const labels = Object.assign({}, blank, ...moments.slice(0, now + 1).map((past) => past.writes));
  for (const [id, [text, kind]] of Object.entries(labels)) {
    element(id).querySelector("text").textContent = text;
    for (const name of ["gradient", "new"]) element(id).classList.toggle(name, name === kind);
  }
  ["name", "rule", "numbers", "result"].forEach((id, part) => {
    const text = moment.equation[part] ?? "";
    element(id).textContent = part && text ? `= ${text}` : text;
  });
  element("heading").textContent = moment.heading;
  element("stage").className = (moment.groups.phase ?? "").split(" ")[0];
  element("slider").value = now;
  element("position").textContent = `${now + 1} / ${last + 1}`;
}

// Go to the first line of the next neuron or phase, or back to the first line of one.
function move(direction, stride = element("stride").value) {
  const group = (index) => moments[index].groups[stride] ?? index;
  let index = now + direction;
  while (index > 0 && index < last && group(index) === group(index - 1)) index += direction;
  show(index);
}

function pause() {
  clearInterval(timer);
  timer = null;
  element("play").textContent = "Play";
}

function playOrPause() {
  if (timer) return pause();
  if (now === last) show(0);
  element("play").textContent = "Pause";
  timer = setInterval(() => (now < last ? show(now + 1) : pause()), 1000 * seconds);
}

const pausing = (action) => () => {
  pause();
  action();
};
const keys = {
  Home: pausing(() => show(0)),
  End: pausing(() => show(last)),
  ArrowLeft: pausing(() => move(-1)),
  ArrowRight: pausing(() => move(1)),
  ArrowUp: pausing(() => move(-1, "neuron")),
  ArrowDown: pausing(() => move(1, "neuron")),
  PageUp: pausing(() => move(-1, "phase")),
  PageDown: pausing(() => move(1, "phase")),
  " ": playOrPause,
};
element("first").onclick = keys.Home;
element("back").onclick = keys.ArrowLeft;
element("next").onclick = keys.ArrowRight;
element("play").onclick = playOrPause;
element("slider").max = last;
element("slider").oninput = pausing(() => show(Number(element("slider").value)));
element("stride").onchange = () => element("player").focus();
element("player").onkeydown = (event) => {
  const isOwnKey = event.target.id === "stride" || (event.key === " " && event.target.matches("button"));
  if (!(event.key in keys) || isOwnKey || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};
moments.forEach((moment, index) => {
  for (const id of moment.jumps) {
    element(id).classList.add("jump");
    element(id).onclick = pausing(() => show(index));
  }
});
show(0);

// In a notebook, the frame takes the player's height and the notebook's light or dark theme.
if (window.frameElement) {
  new ResizeObserver(() => {
    frameElement.style.height = `${document.body.offsetHeight + 2}px`;
  }).observe(document.body);
  const matchTheme = () => {
    const light = parent.document.body.dataset.jpThemeLight;
    if (light) document.documentElement.style.colorScheme = light === "true" ? "light" : "dark";
  };
  new MutationObserver(matchTheme).observe(parent.document.body, { attributes: true });
  matchTheme();
} else if (window === parent) {
  element("player").focus({ preventScroll: true });
}
