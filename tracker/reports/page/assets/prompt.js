// Draws what the player can tap: a question, a command's form, or the actions.
// Each function returns nodes, and calls `tap` with a message for the host.

const LONGEST_COMMAND = 4096;

const rowOf = (runs) => element("p", "", ...spansOf({ lines: [runs] }, 0));

function button({ words, detail, ink }, onTap) {
  const made = element("button", ink, element("bdi", "", words));
  if (detail) made.append(" ", element("small", "", detail));
  made.type = "button";
  made.onclick = onTap;
  return made;
}

function group(classes, label, buttons) {
  const made = element("div", classes, ...buttons);
  made.setAttribute("role", "group");
  made.setAttribute("aria-label", label);
  return buttons.length ? made : "";
}

const folded = (words, ...nodes) =>
  element("details", "", element("summary", "", words), ...nodes);

function typedField(label, onSend) {
  const input = element("input");
  Object.assign(input, { placeholder: label, maxLength: LONGEST_COMMAND, required: true });
  input.setAttribute("aria-label", label);
  input.setAttribute("autocapitalize", "none");
  const form = element("form", "", input, element("button", "", "Send"));
  form.onsubmit = (event) => {
    event.preventDefault();
    onSend(input.value.trim());
  };
  return form;
}

// One row of faces for each die. The answer goes when every die has one.
function facesOf(dice, answer) {
  const shown = dice.map(() => 0);
  return dice.map((sides, die) => {
    const faces = Array.from({ length: sides }, (_, at) =>
      button({ words: at + 1 }, () => {
        shown[die] = at + 1;
        faces.forEach((face, other) => face.setAttribute("aria-pressed", other === at));
        if (shown.every(Boolean)) answer(shown.join(","));
      }),
    );
    const which = dice.length > 1 ? `Die ${die + 1}: the` : "The";
    return group(sides === 6 ? "faces six" : "faces", `${which} face of your d${sides}`, faces);
  });
}

function questionNodes(question, actions, tap) {
  const send = (what, text = "") => tap({ do: what, question: question.name, text });
  const answer = (text) => send("answer", text);
  const numbers = (question.numbers ?? []).map((number) =>
    button({ words: number }, () => answer(String(number))),
  );
  const answers = (options) => options.map((each) => button(each, () => answer(each.value)));
  const extras = group("options", "For this roll", answers(question.extras ?? []));
  const ways = [
    ["rest", "Roll the rest", question.dice],
    ["back", "Back", question.back],
    ["cancel", "Cancel", question.cancel],
    ["other", "Another question", question.other],
  ]
    .filter(([, , applies]) => applies)
    .map(([what, words]) => button({ words }, () => send(what)));
  const faces = facesOf(question.dice ?? [], answer);
  const typed = question.typed ? typedField(question.typed, answer) : "";
  return [
    ...faces,
    group("faces", "How many", numbers),
    group("options", "Answers", answers(question.options)),
    faces.length ? "" : typed,
    group("ways", "Other ways on", ways),
    moreNodes(actions, tap, extras, faces.length ? typed : ""),
  ];
}

const actionButtons = (actions, tap) =>
  actions.map((each) => button(each, () => tap({ do: "action", ...each })));

function moreNodes(actions, tap, ...first) {
  return folded(
    "More",
    ...first,
    group("options", "All your commands", actionButtons(actions.more, tap)),
    typedField("Type a command", (text) => tap({ do: "line", text })),
  );
}

// A key or a flag. It keeps its value in `args`.
function extraField(field, args) {
  let input = element("input");
  if (field.flag) input.type = "checkbox";
  else if (!field.typed) {
    const options = field.options.map(({ words, value }) => new Option(words, value));
    input = element("select", "", new Option("as usual", ""), ...options);
  }
  input.oninput = input.onchange = () => {
    args[field.name] = field.flag ? (input.checked ? "yes" : "") : input.value.trim();
  };
  const words = element("span", "", field.words, " ", element("small", "", field.help));
  return element("label", "", words, input);
}

function formNodes(form, tap, close) {
  const cancel = button({ words: "Cancel" }, close);
  if (form.moves) {
    const moves = group("options", form.words, actionButtons(form.moves, tap));
    return [moves, group("ways", "Other ways on", [cancel])];
  }
  const { field, extras } = form;
  const args = { ...form.args };
  const send = (value) =>
    tap({ do: "action", verb: form.verb, args: { ...args, [field?.name ?? ""]: value } });
  // A tap on a name sends it, unless the player has asked to pick several.
  let picked = null;
  const options = (field?.options ?? []).map((option) => {
    const made = button(option, () => {
      if (!picked) return send(field.many ? [option.value] : option.value);
      if (!picked.delete(option.value)) picked.add(option.value);
      made.setAttribute("aria-pressed", picked.has(option.value));
    });
    return made;
  });
  const several = button({ words: "Pick several" }, () => {
    if (picked) return picked.size && send([...picked]);
    picked = new Set();
    skip.hidden = true;
    several.textContent = "Done";
    several.className = "main";
    for (const option of options) option.setAttribute("aria-pressed", false);
  });
  const skip = button({ words: field ? "Go without" : "Go", ink: "main" }, () => send(""));
  const ways = [
    ...(field?.required ? [] : [skip]),
    ...(field?.many && options.length > 1 ? [several] : []),
    cancel,
  ];
  const names = extras.map((each) => each.words.toLowerCase()).join(", ");
  return [
    extras.length ? folded(`Options: ${names}`, ...extras.map((x) => extraField(x, args))) : "",
    group("options", field?.words, options),
    field?.typed ? typedField(field.help, send) : "",
    group("ways last", "Other ways on", ways),
  ];
}
