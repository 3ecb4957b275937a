// An option's explanation appears under it when it is chosen, and stays for comparing.

function render({ model, el }) {
  const root = document.createElement("div");
  root.className = "cs cs-quiz";
  root.setAttribute("role", "group");
  root.setAttribute("aria-label", "Predict");
  root.innerHTML = `<b>Predict</b>${model.get("_question")}`;

  for (const { label, feedback, right } of model.get("_options")) {
    const option = document.createElement("div");
    option.className = "option";
    option.innerHTML = `<button type="button">${label}</button><div aria-live="polite"></div>`;
    option.firstChild.addEventListener("click", () => {
      option.classList.add(right ? "right" : "wrong");
      option.lastChild.innerHTML = feedback;
      if (right) prompt.textContent = "Choose any other answer to see why it is wrong.";
      else if (!root.querySelector(".right")) prompt.textContent = "Try another answer.";
    });
    root.append(option);
  }

  const prompt = document.createElement("p");
  prompt.className = "prompt";
  prompt.textContent = "Decide first, then choose an answer.";
  root.append(prompt);
  keepKeys(root);
  el.append(root);
}

export default { render };
