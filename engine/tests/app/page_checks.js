// Appended to a page by page_test.c. It uses the viewer, and leaves what it saw in the title.
addEventListener("load", async () => {
  const seen = [], query = (selector) => document.querySelector(selector), screen = query("#view");
  const note = async () => {
    await new Promise((resolve) => setTimeout(resolve, 50));
    draw(10000); // without a screen, animation frames may never come
    const middle = screen.getContext("2d").getImageData(screen.width >> 1, screen.height >> 1, 1, 1).data;
    seen.push(`${query("#name").textContent}=${[...middle].slice(0, 3).map((level) => +(level > 128)).join("")}`);
  };
  const point = (type, clientX) => screen.dispatchEvent(new PointerEvent(type, { pointerId: 1, clientX }));
  await note();
  seen.push(`markers=${document.querySelectorAll(".marker:not([hidden])").length}`);
  point("pointerdown", 0);
  point("pointermove", -focalLength(innerWidth, innerHeight) * Math.PI / 2);
  point("pointerup", 0);
  await note();
  query(".marker").click();
  await note();
  if (query("#plan").hidden) query("#show-plan").click();
  const spot = query(".spot").getBoundingClientRect(), at = { clientX: spot.x + 22, clientY: spot.y + 22 };
  document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(new MouseEvent("click", at));
  await note();
  seen.push(`film=${!query("#show-film").hidden}`, `fits=${document.documentElement.scrollWidth <= innerWidth}`);
  document.title = seen.join(" ");
});
