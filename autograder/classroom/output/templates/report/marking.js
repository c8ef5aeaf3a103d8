// The marking view: one written question across the class, an answer at a time.

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const MOST_MARKERS = 6;
let marking = null; // The question, the answer, and the comment that is being edited.

// Fingerprints share the answers out, so that late work moves nobody else's to another TA.
function myAnswers(question) {
  const [mine, shares] = desk.share.split("/").map(Number);
  const isMine = (answer) => parseInt(answer.fingerprint.slice(1), 16) % shares === mine - 1;
  return answersToRead(question).filter(isMine);
}

function mark(question, answer) {
  answer ??= myAnswers(question).find((each) => !isMarked(each, question)) ?? myAnswers(question)[0];
  goTo({ mark: question.name, answer: answer ? question.answers.indexOf(answer) + 1 : 0 });
}

// Those whose mark this TA can change. The others have one in another TA's file.
const myAuthors = () =>
  marking.answer.students.filter((student) => !otherFileWith(student, marking.question.column));

function shownMark() {
  const authors = myAuthors().length ? myAuthors() : marking.answer.students;
  const marks = authors.map((student) => markOf(student, marking.question));
  return marks.find((each) => each.score !== null) ?? marks[0];
}

function drawMarking(parameters) {
  const question = writtenQuestions.find((each) => each.name === parameters.get("mark"));
  if (!question) return false;
  const answer = question.answers[parameters.get("answer") - 1];
  if (marking?.question !== question) {
    $("#guide div").replaceChildren(prose(question.textHtml), prose(question.notesHtml));
  }
  marking = { question, answer, editing: null };
  $("#question").textContent = question.name;
  $("#out-of").textContent = `/ ${points(question.maxScore)}`;
  $("#hide-names").checked = desk.hideNames;
  $("#share").value = desk.share;
  const names = desk.hideNames ? [] : (answer?.students.map((student) => student.name) ?? []);
  const count = answer?.students.length;
  $("#authors").replaceChildren(
    count > 1 ? `The same answer from ${count} students ` : "",
    element("bdi", { className: count > 1 ? "faint" : "" }, names.join(" · ")),
  );
  const nothing = [note("There are no answers to read in this share.")];
  $("#answer").replaceChildren(...(answer ? answerView(answer, desk.hideNames) : nothing));
  $("#sheet").scrollTop = 0;
  $("#pen").classList.toggle("idle", !answer);
  drawProgress();
  if (answer) drawMark();
  return true;
}

function drawProgress() {
  const { question, answer } = marking;
  const answers = myAnswers(question);
  const left = answers.filter((each) => !isMarked(each, question)).length;
  const place = answers.includes(answer) ? `${answers.indexOf(answer) + 1} of ${answers.length} · ` : "";
  $("#progress").textContent = place + (left ? `${left} to go` : "all marked");
}

function drawMark() {
  const { score, comment } = shownMark();
  $("#mark").value = score ?? "";
  $("#mark").setCustomValidity("");
  $("#remark").value = linesOf(comment).filter((line) => !isReusable(line)).join("\n");
  $("#mark").readOnly = $("#remark").readOnly = !myAuthors().length;
  drawComments();
  drawMarkNote();
  focusMark();
}

function focusMark() {
  $("#mark").focus({ preventScroll: true });
  $("#mark").select();
}

function drawMarkNote(problem) {
  const { question, answer } = marking;
  const marks = answer.students.map((student) => markOf(student, question).score);
  const other = answer.students.map((each) => otherFileWith(each, question.column)).find(Boolean);
  const { earlier } = answer.students[0].marks.get(question);
  $("#mark-note").textContent = problem || [
    other && `${myAuthors().length ? "Some of these are marked" : "Marked"} in ${other}.`,
    new Set(marks).size > 1 && `These students have different marks: ${marks.map(points).join(", ")}.`,
    earlier !== null && marks[0] === null && `An earlier answer of theirs had ${points(earlier)}.`,
  ].filter(Boolean).join(" ");
}

function drawComments() {
  const used = linesOf(shownMark().comment);
  const items = reusableLines(marking.question).map((line, n) => {
    const [, text, itsPoints] = WITH_POINTS.exec(line);
    const toggle = element("button", { onclick: () => toggleComment(line) }, [
      element("kbd", {}, LETTERS[n] ?? "·"),
      element("b", {}, itsPoints),
      element("span", {}, text),
    ]);
    toggle.ariaPressed = used.includes(line);
    const edit = element("button", { onclick: () => editComment(line) }, "Edit");
    return element("li", {}, [toggle, edit]);
  });
  $("#comments").replaceChildren(...items);
}

function setMark(score, lines = linesOf(shownMark().comment)) {
  const authors = myAuthors().length ? myAuthors() : marking.answer.students;
  const problem = adjust(authors, markCells(marking.question, score, lines));
  drawProgress();
  return problem;
}

function giveMark(score, lines) {
  const problem = setMark(score, lines);
  drawMark();
  drawMarkNote(problem);
}

function toggleComment(line) {
  const used = linesOf(shownMark().comment);
  const lines = used.includes(line) ? used.filter((each) => each !== line) : [...used, line];
  giveMark(lines.some(isReusable) ? scoreFrom(lines, marking.question) : null, lines);
}

function giveFullMarks() {
  const lines = linesOf(shownMark().comment).filter((line) => !isReusable(line));
  giveMark(marking.question.maxScore, lines);
}

function editComment(line) {
  const { text, points: itsPoints } = $("#new-comment").elements;
  [marking.editing, text.value, itsPoints.value] = WITH_POINTS.exec(line);
  text.focus();
}

function stepAnswer(by, wanted = () => true) {
  if (!$("#mark").reportValidity()) return;
  const answers = myAnswers(marking.question);
  const place = answers.indexOf(marking.answer);
  const inTurn = answers.map((_, n) => answers.at((place + by * (n + 1)) % answers.length));
  const next = inTurn.find(wanted);
  if (next) mark(marking.question, next);
  else $("#marking .save :is(input:invalid, button)").focus();
}

function setPreference(change, answer) {
  changeDesk(() => Object.assign(desk, change));
  mark(marking.question, answer);
}

$("#mark").oninput = ({ target }) => {
  const [text, most] = [target.value.trim(), marking.question.maxScore];
  const isValid = /^(\d+[.,]?\d{0,2}|[.,]\d\d?)$/.test(text) && number(text) <= most;
  target.setCustomValidity(isValid || !text ? "" : `Give a mark from 0 to ${most}.`);
  // The 1 of a mistyped 12 must not stay as the mark.
  drawMarkNote(setMark(isValid ? number(text) : null) || target.validationMessage);
};
$("#remark").oninput = ({ target }) => {
  const { score, comment } = shownMark();
  drawMarkNote(setMark(score, [...linesOf(comment).filter(isReusable), ...linesOf(target.value)]));
};
$("#mark-form").onsubmit = (event) => {
  event.preventDefault();
  // An equal answer that came late takes the mark that the others have.
  if (shownMark().score !== null && !isMarked(marking.answer, marking.question)) {
    setMark(shownMark().score);
  }
  stepAnswer(1, (answer) => !isMarked(answer, marking.question));
};
$("#new-comment").onsubmit = (event) => {
  event.preventDefault();
  const { text, points: itsPoints } = event.target.elements;
  const line = lineOf({ text: text.value.trim() || "–", points: number(itsPoints.value) });
  keepComment(marking.question, line, marking.editing);
  event.target.reset();
  if (marking.editing || linesOf(shownMark().comment).includes(line)) followAddress();
  else toggleComment(line);
};
$("#full-marks").onclick = giveFullMarks;
$("#previous-answer").onclick = () => stepAnswer(-1);
$("#next-answer").onclick = () => stepAnswer(1);
$("#close-marking").onclick = leaveView;
$("#hide-names").onchange = () => setPreference({ hideNames: !desk.hideNames }, marking.answer);
$("#share").onchange = ({ target }) => setPreference({ share: target.value });
for (let shares = 1; shares <= MOST_MARKERS; shares++) {
  for (let n = 1; n <= shares; n++) {
    $("#share").add(new Option(shares > 1 ? `${n} of ${shares}` : "all", `${n}/${shares}`));
  }
}

const MARKING_KEYS = {
  ArrowLeft: () => stepAnswer(-1),
  ArrowRight: () => stepAnswer(1),
  ArrowUp: () => $("#sheet").scrollBy(0, -120),
  ArrowDown: () => $("#sheet").scrollBy(0, 120),
  "=": giveFullMarks,
  "+": () => $("#new-comment input").focus(),
  "/": () => $("#remark").focus(),
  "?": () => $("#guide").toggleAttribute("open"),
  "*": () => $("#hide-names").click(),
};

function markingAction(event) {
  if (!marking.answer || hasModifier(event)) return null;
  if (isTyping(event) && event.target !== $("#mark")) {
    const endsRemark = event.key === "Enter" && event.target === $("#remark") && !event.shiftKey;
    return event.key === "Escape" || endsRemark ? followAddress : null;
  }
  const line = reusableLines(marking.question)[[...LETTERS].indexOf(event.key)];
  return line ? () => toggleComment(line) : MARKING_KEYS[event.key];
}

$("#marking").onkeydown = (event) => {
  const action = markingAction(event);
  if (!action) return;
  event.preventDefault();
  action();
};
addView("mark", $("#marking"), drawMarking);
