// Shows the frames that player.py packs. It defines no global name and no id, so figures are independent.
async function startPlayer(script, payload) {
  const fallback = script.previousElementSibling;
  const bytes = Uint8Array.from(atob(payload), (char) => char.charCodeAt(0));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  let [optionIndex, stepIndex] = data.initialState;
  const getFrames = () => data.options[optionIndex].frames;
  const clamp = (index, items) => Math.max(0, Math.min(index, items.length - 1));

  function append(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  // The shadow root isolates the figure from the notebook's CSS and from MathJax.
  const host = Object.assign(document.createElement("div"), { className: "melon-figure" });
  const root = host.attachShadow({ mode: "open" });
  append(root, "style", { textContent: data.css });
  const figure = append(root, "figure", { tabIndex: 0, ariaLabel: data.title });
  const header = append(figure, "header");
  append(header, "b", { textContent: data.title });
  append(header, "small", { textContent: data.hint });
  const controls = append(figure, "nav");
  const optionGroup = append(controls, "div", { hidden: !data.optionLabel, textContent: data.optionLabel });
  const optionButtons = data.options.map(({ name }, index) =>
    append(optionGroup, "button", { textContent: name, onclick: () => showState(index, stepIndex) }));
  const sliderGroup = append(controls, "div", { hidden: !data.sliderLabel, textContent: data.sliderLabel, className: "steps" });
  const moveStep = (offset) => showState(optionIndex, clamp(slider.valueAsNumber + offset, getFrames()));
  append(sliderGroup, "button", { textContent: "←", ariaLabel: "上一步", onclick: () => moveStep(-1) });
  const slider = append(sliderGroup, "input", { type: "range", ariaLabel: data.sliderLabel, oninput: () => moveStep(0) });
  append(sliderGroup, "button", { textContent: "→", ariaLabel: "下一步", onclick: () => moveStep(1) });
  const sliderText = append(sliderGroup, "output", { ariaLive: "off" });
  const svg = figure.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
  svg.setAttribute("viewBox", `0 0 ${data.width} ${data.height}`);
  const caption = append(figure, "figcaption", { ariaLive: "polite" });

  const templates = svg.cloneNode();
  templates.innerHTML = data.shapes.join("");
  const shapes = [...templates.children];
  let elements = new Map();

  // Updating an element in place starts its CSS transitions.
  function updateElement(element, shape) {
    if (element.isEqualNode(shape)) return;
    for (const { name } of [...element.attributes]) if (!shape.hasAttribute(name)) element.removeAttribute(name);
    for (const { name, value } of shape.attributes) {
      if (element.getAttribute(name) !== value) element.setAttribute(name, value);
    }
    const listTags = (parent) => [...parent.children].map((child) => child.tagName).join();
    if (shape.children.length && listTags(shape) === listTags(element)) {
      [...shape.children].forEach((child, index) => updateElement(element.children[index], child));
    } else element.replaceChildren(...shape.cloneNode(true).childNodes);
  }

  function showState(option, step) {
    [optionIndex, stepIndex] = [clamp(option, data.options), step];
    const frames = getFrames(), frame = frames[clamp(step, frames)];
    const previousElements = elements;
    elements = new Map();
    for (const index of frame.shapes) {
      const shape = shapes[index], key = shape.dataset.key ?? index, element = previousElements.get(key);
      if (element && shape.dataset.key) updateElement(element, shape);
      elements.set(key, element ?? shape.cloneNode(true));
    }
    for (const [key, element] of previousElements) if (!elements.has(key)) element.remove();
    // Reinserting an element would cancel its transition and its focus.
    let cursor = svg.firstChild;
    for (const element of elements.values()) {
      if (element === cursor) cursor = cursor.nextSibling;
      else svg.insertBefore(element, cursor);
    }
    optionButtons.forEach((button, index) => button.setAttribute("aria-pressed", index === optionIndex));
    if (optionButtons.includes(root.activeElement)) optionButtons[optionIndex].focus();
    Object.assign(slider, { max: frames.length - 1, value: step, ariaValueText: frame.sliderText });
    sliderText.textContent = frame.sliderText;
    caption.textContent = frame.caption;
  }

  function followLink(target) {
    const link = target.closest("[data-goto]");
    if (link) showState(...link.dataset.goto.split(",").map(Number));
    return link;
  }

  function dragTo(event) {
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const distances = getFrames().map((frame) => Math.abs(frame.dragX - x));
    showState(optionIndex, distances.indexOf(Math.min(...distances)));
  }

  function moveFocus(offset) {
    const links = [...svg.querySelectorAll("[tabindex]")];
    links[clamp(links.indexOf(root.activeElement) + offset, links)]?.focus();
  }

  svg.onclick = (event) => followLink(event.target);
  svg.onpointerdown = (event) => {
    if (event.button || !event.target.closest("[data-drag]")) return;
    svg.setPointerCapture(event.pointerId);
    dragTo(event);
  };
  svg.onpointermove = (event) => svg.hasPointerCapture(event.pointerId) && dragTo(event);
  // Every other key, such as Shift+Enter or Ctrl+S, still reaches JupyterLab.
  figure.onkeydown = (event) => {
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    const offset = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -999, End: 999 }[event.key];
    const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
    if (event.key === "Enter" || event.key === " ") {
      if (event.target.matches("button")) event.target.click();
      else if (!followLink(event.target)) return;
    } else if (!offset) return;
    else if (data.optionLabel && (isVertical || !data.sliderLabel)) showState(optionIndex + offset, stepIndex);
    else if (data.sliderLabel) moveStep(offset);
    else moveFocus(offset);
    event.preventDefault();
    event.stopPropagation();
  };

  showState(optionIndex, stepIndex);
  fallback.replaceWith(host);
}
