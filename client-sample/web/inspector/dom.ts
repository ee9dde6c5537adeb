// Text reaches the page through textContent alone, and the page's policy forbids any other way.

export function byId(id: string): HTMLElement;
export function byId<Type>(id: string, type: new () => Type): Type;
export function byId(id: string, type: new () => unknown = HTMLElement): unknown {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text = "", className = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

export function setText(id: string, text: string): void {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

export function penOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("the browser gave no canvas to draw on");
  return pen;
}

const flashes = new Map<string, number>();

/** Shows the text for a few seconds. */
export function flash(id: "note" | "problem", text: string): void {
  setText(id, text);
  byId(id).hidden = false;
  clearTimeout(flashes.get(id));
  const hide = () => (byId(id).hidden = true);
  flashes.set(id, window.setTimeout(hide, id === "note" ? 2500 : 6000));
}

/**
 * Lets the second click of a double click count only where the first one landed. Otherwise it could
 * say yes in a dialog that the first had opened, or bet on the felt under one that it had closed.
 */
export function confineDoubleClicks(): void {
  let first: Element | null = null;
  const confine = (event: MouseEvent) => {
    if (!(event.target instanceof Element)) return;
    const control = event.target.closest("button") ?? event.target;
    if (event.detail > 1 && control !== first) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      first = control;
    }
  };
  document.addEventListener("click", confine, { capture: true });
}
