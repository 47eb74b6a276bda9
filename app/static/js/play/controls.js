// Every way to take a turn: an offer, the tool form, the chat box, waiting and repeating.
import { part, setText } from "../dom.js";
import { callOf } from "../episode/wording.js";
import { addShortcut } from "../keys.js";
import { showAlert } from "../pages/alert.js";
import { ToolForm } from "./tool-form.js";

// Among quick teammates the next turn can open between two clicks, or while a key is held.
function actOncePerGesture() {
  const drop = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const onclick = (event) => event.detail > 1 && event.target.closest("[data-acts]") && drop(event);
  const onkeydown = (event) => {
    const types = event.target.matches("input") && event.key !== "Enter";
    if (event.repeat && !types && /^(r|w| |enter)$/i.test(event.key)) drop(event);
  };
  addEventListener("click", onclick, true);
  addEventListener("keydown", onkeydown, true);
}

function confirmRetiring() {
  const dialog = Object.assign(part("retire"), { returnValue: "" });
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "retire"), {
      once: true,
    }),
  );
}

export class Controls {
  #line;
  #form;
  #fault = part("tools").querySelector(".fault");

  /** `known` is as ToolForm takes it. */
  constructor(line, tools, known) {
    this.#line = line;
    this.#form = new ToolForm(part("tool-form"), tools, known);
    actOncePerGesture();
    const bind = (id, key, meaning, run) => {
      part(id).addEventListener("click", run);
      addShortcut([key], meaning, run);
    };
    bind("repeat", "r", "Repeat your last call, as a long walk needs", () => this.#repeat());
    bind("wait", "w", "Wait for a turn", () => this.#act({ tool: "sleep", args: {} }));
    bind("show-tools", "a", "Open the form of all tools", () => this.#ask());
    this.#listenToTools(part("tools"));
    if (part("say")) this.#listenToChat(part("say"));
  }

  choose(offer) {
    if (!offer.asks) return this.#act(offer);
    if (offer.tool !== "chat") return this.#ask(offer);
    part("say").elements.to.value = offer.args.to;
    part("say").elements.message.focus();
  }

  update() {
    const last = this.#last;
    setText(part("repeated"), last ? `Repeat: ${callOf(last)}` : "Repeat");
    // A button that is `disabled` would lose the focus at every turn.
    for (const button of document.querySelectorAll("#wait, #say button, #tools [data-acts]"))
      button.ariaDisabled = !this.#line.canAct;
    part("repeat").ariaDisabled = !(this.#line.canAct && last);
  }

  get #last() {
    return this.#line.turns.findLast(({ call }) => call)?.call;
  }

  #repeat() {
    if (this.#last) this.#act(this.#last);
    else showAlert("You have made no call to repeat.");
  }

  #ask(call) {
    setText(this.#fault, "");
    this.#form.set(call);
    part("tools").showModal();
    this.#form.focus(!call);
  }

  /** Says whether the call was accepted. */
  async #act(call, say = showAlert) {
    say("");
    if (call.tool === "complete" && this.#line.canAct && !(await confirmRetiring())) return false;
    try {
      await this.#line.send(call);
      return true;
    } catch (error) {
      say(error.message);
      return false;
    }
  }

  #listenToTools(dialog) {
    dialog.querySelector("[data-closes]").addEventListener("click", () => dialog.close());
    dialog.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (await this.#act(this.#form.call, (text) => setText(this.#fault, text))) dialog.close();
    });
  }

  #listenToChat(form) {
    const { message, to } = form.elements;
    addShortcut(["m"], "Write a message", () => message.focus());
    form.addEventListener("keydown", ({ key, target }) => key === "Escape" && target.blur());
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const typed = message.value;
      const args = { message: typed.trim(), ...(to.value && { to: to.value }) };
      if (!args.message || !(await this.#act({ tool: "chat", args }))) return;
      message.value = message.value.replace(typed, "");
    });
  }
}
