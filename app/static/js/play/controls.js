// Every way to take a turn: an offer, the tool form, the chat box, waiting and repeating.
import { part, setText } from "../dom.js";
import { callOf } from "../episode/wording.js";
import { addShortcut } from "../keys.js";
import { showAlert } from "../pages/alert.js";
import { ToolForm } from "./tool-form.js";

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
  // The last message that was sent: its `round`, its `text`, and how to `clear` it from the box.
  #message = null;

  /** `known` is as ToolForm takes it. */
  constructor(line, tools, known) {
    this.#line = line;
    this.#form = new ToolForm(part("tool-form"), tools, known);
    const bind = (id, key, meaning, run) => {
      part(id).addEventListener("click", run);
      addShortcut([key], meaning, run, { once: true });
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
    // If the server's answer was lost, only the history tells that the message was played.
    const { round, text, clear } = this.#message ?? {};
    const turn = this.#line.turns.findLast(({ observation }) => observation.round === round);
    if (text && turn?.call?.args.message === text) clear();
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
      let typed = message.value;
      const args = { message: typed.trim(), ...(to.value && { to: to.value }) };
      if (!args.message) return;
      const clear = () => {
        if (typed) message.value = message.value.replace(typed, "");
        typed = "";
      };
      if (this.#line.canAct) {
        const { round } = this.#line.turns.at(-1).observation;
        this.#message = { round, text: args.message, clear };
      }
      if (await this.#act({ tool: "chat", args })) clear();
    });
  }
}
