// The page's side of the host: its document, `sim` and the handlers. Python cannot be called while
// a time limit is set, so the whole document lives here and each tick answers with what changed.
(function (json) {
  "use strict";
  const { parse, stringify } = JSON;
  const LONGEST_TEXT = 256, LONGEST_ATTRIBUTE = 4096, MOST_HANDLERS = 256, MOST_WARNINGS = 32;
  const LONGEST_STACK = 2048;
  const STYLING = ["id", "class", "style"];
  const changed = new Set(), bound = new Set(), onFrames = [], onButtons = [];
  const fields = new Map();
  let warnings = [], held = [];

  const nodes = parse(json).map(([attributes, children], number) => ({
    number, children, attributes: new Map(Object.entries(attributes)), isRewritten: false,
  }));

  function setAttribute(node, name, value) {
    if (node.attributes.get(name) === value) return;
    if (value === undefined) node.attributes.delete(name);
    else node.attributes.set(name, value.slice(0, LONGEST_ATTRIBUTE));
    if (name === "hidden" || STYLING.includes(name)) changed.add(node);
    if (name === "data-bind" || name === "data-show") bound.add(node);
  }

  function setText(node, text) {
    text = text.replace(/\s+/g, " ").trim().slice(0, LONGEST_TEXT).toWellFormed();
    if (node.children.length === 1 && node.children[0] === text) return;
    node.children = [text];
    node.isRewritten = true;
    node.showsContent = false;
    changed.add(node);
  }

  const textOf = node =>
    node.children.map(child => typeof child === "string" ? child : textOf(nodes[child])).join("");

  function find(node, id) {
    if (node.attributes.get("id") === id) return node;
    for (const child of node.children) {
      const found = typeof child === "number" && find(nodes[child], id);
      if (found) return found;
    }
    return null;
  }

  function elementOf(node) {
    const classes = () => (node.attributes.get("class") ?? "").split(/\s+/).filter(Boolean);
    const setClasses = names => setAttribute(node, "class", [...new Set(names)].join(" "));
    const classList = {
      add: (...names) => setClasses([...classes(), ...names.map(String)]),
      remove: (...names) => setClasses(classes().filter(one => !names.map(String).includes(one))),
      contains: name => classes().includes(String(name)),
      toggle(name, force) {
        const isWanted = force === undefined ? !classList.contains(name) : Boolean(force);
        (isWanted ? classList.add : classList.remove)(name);
        return isWanted;
      },
    };
    return node.element ??= {
      get textContent() { return textOf(node); },
      set textContent(text) { setText(node, String(text ?? "")); },
      get hidden() { return node.attributes.has("hidden"); },
      set hidden(isHidden) { setAttribute(node, "hidden", isHidden ? "" : undefined); },
      getAttribute: name => node.attributes.get(String(name).toLowerCase()) ?? null,
      setAttribute: (name, value) => setAttribute(node, String(name).toLowerCase(), String(value)),
      classList,
      style: {
        setProperty(name, value) {
          name = String(name).trim().toLowerCase();
          const kept = (node.attributes.get("style") ?? "").split(";").map(one => one.trim())
            .filter(one => one && one.split(":")[0].trim().toLowerCase() !== name);
          if (String(value ?? "") !== "") kept.push(`${name}: ${value}`);
          setAttribute(node, "style", kept.join("; "));
        },
      },
    };
  }

  function formatted(value, format) {
    const isText = typeof value === "string", number = Number(value);
    return format.replace(/%(%|d|s|\.(\d{1,2})f)/g, (_, code, digits) => {
      if (code === "%") return "%";
      if (isText) return value;
      return code === "s" ? number : code === "d" ? Math.trunc(number) : number.toFixed(digits);
    });
  }

  function applyBindings() {
    for (const node of bound) {
      const content = fields.get(node.attributes.get("data-bind"));
      const shown = fields.get(node.attributes.get("data-show"));
      const format = node.attributes.get("data-format") ?? "%s";
      // Formatting is slow, and most values stay the same from one tick to the next.
      const isStale = content !== node.content || format !== node.format || !node.showsContent;
      if (content !== undefined && isStale) {
        setText(node, formatted(content, format));
        Object.assign(node, { content, format, showsContent: true });
      }
      if (shown !== undefined) setAttribute(node, "hidden", shown ? undefined : "");
    }
  }

  function callAll(handlers, kind, ...values) {
    for (const handler of [...handlers]) {
      try {
        handler(...values);
      } catch (error) {
        // The engine's own error, or none at all, means that memory ran out. That ends the page.
        if (error === null || error instanceof InternalError) throw error;
        handlers.splice(handlers.indexOf(handler), 1);
        const stack = String(error?.stack ?? "").slice(0, LONGEST_STACK);
        const reason = (error instanceof Error ? `${error}` : stringify(error) ?? "").slice(0, 300);
        const warning = `${reason}; that ${kind} handler is switched off`;
        if (warnings.length < MOST_WARNINGS)
          warnings.push([warning.toWellFormed(), stack.toWellFormed()]);
      }
    }
  }

  const adder = handlers => handler => {
    if (typeof handler !== "function") throw new TypeError("a handler must be a function");
    if (handlers.push(handler) > MOST_HANDLERS) throw new InternalError("too many handlers");
  };
  const sim = { button: number => held[number - 1] === true };
  Object.assign(globalThis, {
    sim,
    onFrame: adder(onFrames),
    onButton: adder(onButtons),
    document: {
      getElementById(id) {
        const node = find(nodes[0], String(id));
        return node && elementOf(node);
      },
    },
  });
  nodes.filter(node => node.attributes.has("data-bind") || node.attributes.has("data-show"))
    .forEach(node => bound.add(node));

  return function tick(json) {
    if (json) {
      const [values, buttons] = parse(json), before = held;
      // Only those that have changed are sent, and null for one that has gone.
      for (const name in values) fields.set(name, sim[name] = values[name] ?? undefined);
      held = buttons;
      applyBindings();
      held.forEach((isHeld, index) => {
        if (isHeld !== (before[index] ?? false)) callAll(onButtons, "onButton", index + 1, isHeld);
      });
      callAll(onFrames, "onFrame");
    }
    if (!changed.size && !warnings.length) return "[[],[]]";
    const changes = [...changed].map(node => [
      node.number,
      node.isRewritten ? node.children[0] : null,
      node.attributes.has("hidden"),
      ...STYLING.map(name => (node.attributes.get(name) ?? "").toWellFormed()),
    ]);
    const answer = stringify([changes, warnings]);
    changed.clear();
    warnings = [];
    return answer;
  };
})
