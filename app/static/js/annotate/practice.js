// The practice: each answer is explained at once, and none is sent anywhere.
import { h, part } from "../dom.js";
import { showMessage, showProgress, showScreen } from "./screen.js";

function explanation({ answer, why }, given) {
  const agrees = given === answer;
  const verdict = agrees ? `Right: ${answer}.` : `You said ${given}; the guideline says ${answer}.`;
  const text = h("span", {}, h("strong", {}, verdict), ` ${why}`);
  return h("span", { class: `notice ${agrees ? "good" : "warn"}` }, text);
}

/** Resolves when the rater has been through `exercises` and is ready for the queue. */
export function practise({ events, exercises }, evidence, answers, drafts) {
  const given = drafts.get("practice") ?? [];
  const total = exercises.length;
  return new Promise((resolve) => {
    function open(index) {
      if (index === total) return close();
      showScreen("question");
      evidence.open(events, exercises[index].action);
      offer(index);
    }

    function offer(index) {
      const chosen = given[index];
      showProgress(`Practice ${index + 1} of ${total}`, given.length, total);
      const answer = (word) => {
        given[index] = word;
        drafts.set("practice", given);
        offer(index);
      };
      answers.offer({
        chosen,
        answer: !chosen && answer,
        back: index > 0 && (() => open(index - 1)),
        onward: chosen && (() => open(index + 1)),
        onwardText: "Next",
        remark: chosen
          ? explanation(exercises[index], chosen)
          : "This is practice. Step through the episode with ← and → to see what came of the action.",
      });
    }

    function close() {
      const agreed = exercises.filter(({ answer }, i) => answer === given[i]).length;
      const back = () => open(total - 1);
      answers.offer({ back, onward: resolve });
      showProgress("Practice done", total, total);
      showMessage({
        icon: ["category", "exploration"],
        title: "That was the practice",
        text: `You agreed with ${agreed} of ${total}. From here on, your answers are saved and nothing is marked right or wrong. ${part("practice-note").content.textContent}`,
        ways: [
          ["Back", "⌫", back],
          ["Start labelling", "Enter", resolve],
        ],
      });
    }

    open(Math.min(given.length, total));
  });
}
