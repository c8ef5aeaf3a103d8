// The parts of the summary that open a student or a question, or that change as the TA works.

function drawSummary() {
  $$("#needs-human .tag").forEach((tag, place) => {
    const changed = Object.keys(draft().rows[draftKey(held[place])] ?? {});
    tag.hidden = changed.every((column) => writtenQuestionOf(column) || TIES.test(column));
  });
  $$("#written li p").forEach((line, n) => {
    const question = writtenQuestions[n];
    const answers = answersToRead(question);
    const done = answers.filter((answer) => isMarked(answer, question)).length;
    const blank = students.length - answers.flatMap((answer) => answer.students).length;
    line.textContent =
      `${done} of ${counted(answers.length, "different answer")} marked.` +
      (blank ? ` ${counted(blank, "student")} wrote nothing, for 0 points.` : "");
  });
}

$$("#needs-human button").forEach((button, place) => (button.onclick = () => view(held[place], held)));
$$("#written button").forEach((button, n) => (button.onclick = () => mark(writtenQuestions[n])));

for (const details of $$("[data-students]")) {
  const listNames = () => {
    const group = details.dataset.students.split(",").map((position) => students[position]);
    details.append(element("p", { className: "names" }, group.map(nameButton)));
  };
  if (details.open) listNames();
  else details.addEventListener("toggle", listNames, { once: true });
}

onChange(drawSummary);
drawSummary();
