// @ts-check
// Turns the page's panoramas into a place to look round. It draws on a plain canvas, so it needs no GPU.
"use strict";

/** @typedef {{stop: number, yaw: number, pitch: number, hidden: boolean}} Marker */
/**
 * Angles are radians. `x` and `y` say where it is on its plan, from 0 to 1.
 * @typedef {{name: string, image: HTMLImageElement, heading: number, pitch: number,
 *            plan: number, x: number, y: number, markers: Marker[]}} Stop
 */

const PIXELS_WHILE_MOVING = 400000, PIXELS_AT_REST = 3000000, SPAN = 8;
const NARROWEST = 0.45, WIDEST = 2.1;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {HTMLCanvasElement} canvas */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const canvas = /** @type {HTMLCanvasElement} */ (element("view"));
const plans = /** @type {HTMLImageElement[]} */ ([...document.querySelectorAll("img.plan")]);
const film = document.querySelector("video");
/** @type {Stop[]} */
const stops = [...document.querySelectorAll("figure")].map((figure) => ({
  ...JSON.parse(figure.dataset.stop ?? ""),
  name: figure.querySelector("figcaption")?.textContent,
  image: figure.querySelector("img"),
}));

// `angle` is the view's, across the longer side of the screen.
const view = { stop: stops[0], yaw: 0, pitch: 0, angle: 1.6 };
/** @type {ImageData | undefined} */
let panorama;

// ---- Drawing ----

/** @type {(width: number, height: number) => number} */
const focalLength = (width, height) => Math.max(width, height) / 2 / Math.tan(view.angle / 2);

/**
 * Blends two pixels, two channels at a time. The share is out of 256.
 * @type {(a: number, b: number, share: number) => number}
 */
const blend = (a, b, share) =>
  ((Math.imul(a & 0xff00ff, 256 - share) + Math.imul(b & 0xff00ff, share) + 0x800080) >>> 8 & 0xff00ff) |
  ((Math.imul(a & 0xff00, 256 - share) + Math.imul(b & 0xff00, share) + 0x8000) >>> 8 & 0xff00);

/**
 * Directions are worked out every few pixels, and at every pixel near a pole.
 * @type {(source: ImageData, picture: ImageData) => void}
 */
function project(source, picture) {
  const from = new Int32Array(source.data.buffer), to = new Int32Array(picture.data.buffer);
  const { width, height } = picture, across = source.width, down = source.height;
  const focal = focalLength(width, height), sine = Math.sin(view.pitch), cosine = Math.cos(view.pitch);
  const perRadian = across / (2 * Math.PI);
  const middle = (view.yaw * perRadian) % across + 2.5 * across - 0.5;
  for (let y = 0; y < height; y++) {
    const rise = height / 2 - y - 0.5, up = rise * cosine + focal * sine, ahead = focal * cosine - rise * sine;
    let u = 0, v = 0;
    for (let x = 0, span = 0; x < width; ) {
      const right = x + span + 0.5 - width / 2, flat = Math.sqrt(right * right + ahead * ahead);
      const nextU = middle + Math.atan2(right, ahead) * perRadian;
      const nextV = clamp(Math.atan2(flat, up) / Math.PI * down - 0.5, 0, down - 1);
      if (nextU - u > across / 2) u += across;
      if (u - nextU > across / 2) u -= across;
      const stepU = (nextU - u) / span, stepV = (nextV - v) / span;
      for (const end = Math.min(x + span, width); x < end; x++, u += stepU, v += stepV) {
        const fineU = u * 256 | 0, fineV = v * 256 | 0;
        const left = (fineU >> 8) % across, next = left + 1 < across ? left + 1 : 0;
        const upper = (fineV >> 8) * across, lower = fineV >> 8 < down - 1 ? upper + across : upper;
        to[y * width + x] = 0xff000000 | blend(
          blend(from[upper + left], from[upper + next], fineU & 255),
          blend(from[lower + left], from[lower + next], fineU & 255), fineV & 255);
      }
      u = nextU;
      v = nextV;
      span = flat < 8 * SPAN ? 1 : SPAN;
    }
  }
}

function placeMarkers() {
  const { clientWidth: width, clientHeight: height } = canvas;
  const focal = focalLength(width, height), sine = Math.sin(view.pitch), cosine = Math.cos(view.pitch);
  view.stop.markers.forEach((marker, i) => {
    const button = /** @type {HTMLElement} */ (element("markers").children[i]);
    const turn = marker.yaw - view.yaw, up = Math.tan(marker.pitch);
    const ahead = Math.cos(turn) * cosine + up * sine;
    const x = width / 2 + focal * Math.sin(turn) / ahead;
    const y = height / 2 - focal * (up * cosine - Math.cos(turn) * sine) / ahead;
    button.hidden = !(ahead > 0 && x > 0 && x < width && y > 0 && y < height);
    button.style.transform = `translate(${x}px, ${y}px)`;
  });
  element("sheet").style.setProperty("--facing", `${view.stop.heading + view.yaw}rad`);
}

/** @param {number} mostPixels */
function draw(mostPixels) {
  const { clientWidth: width, clientHeight: height } = canvas;
  if (!panorama || !width || !height) return;
  const scale = Math.min(devicePixelRatio, Math.sqrt(mostPixels / (width * height)));
  const picture = new ImageData(Math.ceil(width * scale), Math.ceil(height * scale));
  project(panorama, picture);
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    canvas.width = picture.width;
    canvas.height = picture.height;
  }
  contextOf(canvas).putImageData(picture, 0, 0);
  placeMarkers();
}

let frameRequest = 0, restTimer = 0;

/** Draws soon and coarsely, and in full once nothing has changed for a moment. */
function redraw() {
  frameRequest ||= requestAnimationFrame(() => {
    frameRequest = 0;
    draw(PIXELS_WHILE_MOVING);
    clearTimeout(restTimer);
    restTimer = setTimeout(draw, 200, PIXELS_AT_REST);
  });
}

// ---- Looking ----

/** @type {(yaw: number, pitch: number, zoom: number) => void} */
function look(yaw, pitch, zoom) {
  view.yaw += yaw;
  view.pitch = clamp(view.pitch + pitch, -Math.PI / 2, Math.PI / 2);
  view.angle = clamp(2 * Math.atan(Math.tan(view.angle / 2) / zoom), NARROWEST, WIDEST);
  element("hint").hidden = true;
  redraw();
}

/** @type {Map<number, PointerEvent>} */
const pointers = new Map();

function spread() {
  const [a, b] = pointers.values();
  return b ? Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1) : 1;
}

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
};
canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
canvas.onpointermove = (event) => {
  const last = pointers.get(event.pointerId), lastSpread = spread();
  if (!last) return;
  pointers.set(event.pointerId, event);
  const perPixel = 1 / focalLength(canvas.clientWidth, canvas.clientHeight) / pointers.size;
  look((last.clientX - event.clientX) * perPixel, (event.clientY - last.clientY) * perPixel, spread() / lastSpread);
};
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  look(0, 0, Math.exp(-clamp(event.deltaY * (event.ctrlKey || event.deltaMode ? 10 : 1), -200, 200) / 800));
}, { passive: false });

/** @type {Record<string, [number, number, number]>} */
const KEYS = {
  ArrowLeft: [-0.08, 0, 1], ArrowRight: [0.08, 0, 1], ArrowUp: [0, 0.08, 1], ArrowDown: [0, -0.08, 1],
  "+": [0, 0, 1.1], "=": [0, 0, 1.1], "-": [0, 0, 1 / 1.1],
};
onkeydown = (event) => {
  if (event.key === "Escape") showFilm(false);
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey || !element("film").hidden) return;
  event.preventDefault();
  look(...KEYS[event.key]);
};
onresize = redraw;

// ---- Moving ----

/** @type {(text: string, onclick: () => void, isPressed?: boolean) => HTMLButtonElement} */
function makeButton(text, onclick, isPressed) {
  const button = document.createElement("button"), label = document.createElement("span");
  label.textContent = text;
  label.dir = "auto";
  button.append(label);
  button.onclick = onclick;
  if (isPressed !== undefined) button.setAttribute("aria-pressed", String(isPressed));
  return button;
}

/** @param {Marker} marker */
function makeMarker(marker) {
  const stop = stops[marker.stop];
  const button = makeButton(stop.name, () => goTo(stop));
  button.className = marker.hidden ? "marker hidden" : "marker";
  return button;
}

/** @param {Stop} stop */
function makeSpot(stop) {
  const spot = makeButton("", () => goTo(stop), stop === view.stop);
  spot.className = "spot";
  spot.setAttribute("aria-label", stop.name);
  spot.style.left = `${100 * stop.x}%`;
  spot.style.top = `${100 * stop.y}%`;
  return spot;
}

/** A tap anywhere on the plan goes to the nearest stop. @param {number} floor */
function showFloor(floor) {
  const here = stops.filter((stop) => stop.plan === floor), plan = plans[floor];
  element("floors").replaceChildren(...plans.map((_, i) => makeButton(`Level ${i + 1}`, () => showFloor(i), i === floor)));
  element("sheet").replaceChildren(plan, ...here.map(makeSpot));
  plan.onclick = (event) => {
    /** @param {Stop} stop */
    const distance = (stop) => Math.hypot(stop.x * plan.width - event.offsetX, stop.y * plan.height - event.offsetY);
    goTo(here.reduce((a, b) => (distance(a) <= distance(b) ? a : b)));
    if (isSmallScreen()) showPlan(false);
  };
}

/** @param {HTMLImageElement} image */
function pixelsOf(image) {
  const scratch = document.createElement("canvas"), width = image.naturalWidth, height = image.naturalHeight;
  Object.assign(scratch, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (scratch.getContext("2d", { willReadFrequently: true }));
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, width, height);
  scratch.width = 0; // phones are slow to take a canvas's memory back
  return pixels;
}

function fadeOutPicture() {
  const before = /** @type {HTMLCanvasElement} */ (element("before"));
  Object.assign(before, { width: canvas.width, height: canvas.height });
  contextOf(before).drawImage(canvas, 0, 0);
  before.animate({ opacity: [1, 0] }, 400);
}

/** @param {Stop} stop */
function goTo(stop) {
  panorama = pixelsOf(stop.image);
  fadeOutPicture();
  Object.assign(view, { stop, yaw: 0, pitch: stop.pitch });
  element("name").textContent = stop.name;
  canvas.setAttribute("aria-label", stop.name);
  element("markers").replaceChildren(...stop.markers.map(makeMarker));
  [...element("stops").children].forEach((button, i) => {
    button.setAttribute("aria-pressed", String(stops[i] === stop));
    if (stops[i] === stop) button.scrollIntoView({ block: "nearest", inline: "center" });
  });
  showFloor(stop.plan);
  draw(PIXELS_AT_REST);
}

// ---- The plan and the film ----

const isSmallScreen = () => Math.min(innerWidth, innerHeight) < 600;

/** @param {boolean} isShown */
function showPlan(isShown) {
  element("plan").hidden = !isShown;
  element("show-plan").setAttribute("aria-pressed", String(isShown));
}

/** Not every browser can seek in a data URL. @param {string} url */
function blobOf(url) {
  const text = atob(url.slice(url.indexOf(",") + 1)), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes], { type: "video/mp4" });
}

/** @param {boolean} isShown */
function showFilm(isShown) {
  if (!film) return;
  element("film").hidden = !isShown;
  if (!isShown) return film.pause();
  if (film.src.startsWith("data:")) film.src = URL.createObjectURL(blobOf(film.src));
  film.play().catch(() => {}); // a browser that refuses still shows the controls
}

element("show-plan").onclick = () => showPlan(element("plan").hidden === true);
element("show-film").onclick = () => showFilm(true);
element("close-film").onclick = () => showFilm(false);
element("show-film").hidden = !film;
if (film) element("film").append(film);
element("title").textContent = document.title;
element("floors").hidden = plans.length < 2;
element("stops").hidden = stops.length < 2;
element("stops").append(...stops.map((stop) => makeButton(stop.name, () => goTo(stop))));
element("viewer").hidden = false;
document.querySelectorAll("main").forEach((main) => (main.hidden = true));
showPlan(!isSmallScreen() && stops.length > 1);
onload = () => goTo(stops[0]);
