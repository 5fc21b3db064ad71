type Child = Node | string | null | undefined | false;

/** Strings become text nodes, so nothing that a user or a model wrote is ever read as markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child): child is Node | string => Boolean(child)));
  return node;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const node = el("button", className, ...children);
  node.type = "button";
  node.onclick = (event) => {
    if (event.detail) node.blur(); // after a click, Space is the game's again
    onClick();
  };
  return node;
}

/** Chromium takes a quick swipe for a fling even where nothing scrolls, and swallows the next tap to stop it. */
export function preventFlings(node: HTMLElement): void {
  node.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), { passive: false });
}
