// One student's code beside their verdicts.

let walking = students; // What Previous and Next go through: the list that the name was picked from.
let viewed = null;

function view(student, list = walking) {
  walking = list;
  goTo({ student: student.id });
}

function drawStudent(parameters) {
  const student = (viewed = studentsById.get(parameters.get("student")));
  if (!student) return false;
  if (!walking.includes(student)) walking = students;
  $("#who").replaceChildren(element("bdi", {}, student.name), element("small", {}, student.id));
  $("#place").textContent = `${walking.indexOf(student) + 1} of ${walking.length}`;
  const sent = note(`No code to show. What arrived: ${student.sent.join(", ") || "no file"}.`);
  $("#code").replaceChildren(...(student.code.length ? student.code.flatMap(listing) : [sent]));
  $("#verdicts").replaceChildren(
    ...overview(student),
    fixesView(student),
    settleForm(student),
    ...questions.flatMap((each) => (each.answers ? writtenMark : testMarks)(student, each)),
  );
  // Arrow keys need the focus in the dialog, and redrawing may have removed what held it.
  if (!$("#student header button:focus")) $("#close").focus();
  for (const pane of $$("#student :is(.panes, section)")) pane.scrollTop = 0;
  return true;
}

function step(by) {
  view(walking.at((walking.indexOf(viewed) + by) % walking.length));
}

function listing([name, lines]) {
  const items = lines.map((index) => element("li", {}, data.lines[index]));
  return [element("h3", {}, name), element("ol", {}, items)];
}

function overview(student) {
  const { status, score, subtotal, file, reason, remarks, comment, causes } = student;
  const adjusted = score !== null && subtotal !== null && subtotal !== score;
  const provisional = student.rows.length && held.includes(student);
  const asides = [
    adjusted && `${points(subtotal)} before adjustments`,
    provisional && `the tests give ${outOf(sum(student.rows, "score"), sum(student.rows, "maxScore"))} so far`,
    file,
  ];
  return [
    element("h2", {}, [
      STATUS[status] ?? outOf(score, student.max_score),
      element("small", {}, asides.filter(Boolean).join(" · ")),
    ]),
    ...(causes.length ? [element("p", { id: "causes" }, `Causes: ${causes.join(", ")}`)] : []),
    ...[reason, ...remarks, comment && `Comment: ${comment}`].filter(Boolean).map(note),
  ];
}

function questionSection(question, score, open, children) {
  const heading = [question.name, outOf(score, question.maxScore)].map((text) => element("b", {}, text));
  return element("details", { open }, [element("summary", { className: "question" }, heading), ...children]);
}

function testMarks(student, question) {
  const rows = rowsIn(student, question);
  const { score, byHand, comment, file } = student.marks.get(question);
  if (!rows.length && !byHand) return [];
  // A question with nothing to say starts folded, so that the failures are in sight.
  const open = byHand || rows.some((row) => !row.passed || row.message);
  return questionSection(question, score ?? sum(rows, "score"), open, [
    byHand && note(`Set by hand in ${file}. The tests gave ${points(sum(rows, "score"))}.`),
    comment && note(comment),
    element("ul", {}, rows.map(verdictItem)),
  ]);
}

function writtenMark(student, question) {
  const answer = student.answers.get(question);
  const { score, comment } = markOf(student, question);
  const toRead = needsReading(answer, question);
  return questionSection(question, score ?? (toRead ? null : 0), toRead, [
    ...answerView(answer, false),
    comment && note(comment),
    toRead && control("Open in the marking view", () => mark(question, answer)),
  ]);
}

function verdictItem(row) {
  return element("li", { className: row.passed ? "row" : "row failed" }, [
    element("span", {}, [row.title, row.hidden && element("small", {}, " hidden")]),
    element("span", { className: "mark" }, outOf(row.score, row.maxScore)),
    row.message && element("pre", {}, row.message),
  ]);
}

const nameButton = (student, _, list) =>
  element("button", { onclick: () => view(student, list) }, student.name);

$("#previous").onclick = () => step(-1);
$("#next").onclick = () => step(1);
$("#close").onclick = leaveView;
$("#student").onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !(hasModifier(event) || event.shiftKey || isTyping(event))) step(by);
  if (event.key.toLowerCase() === "f" && !(hasModifier(event) || event.repeat || isTyping(event))) acceptNextFix(viewed);
};
addView("student", $("#student"), drawStudent);
