// The edits that --suggest-fixes found. One key gives a question its fixed score, less a deduction.

const deduction = () => desk.deduction ?? 0;
const questionOf = (fix) => questions.find((question) => question.name === fix.question);
// A deduction never takes the mark below what the tests gave.
const markFor = (fix) => rounded(Math.max(fix.score, fix.fixed_score - deduction()));

function isMarkedByHand(student, fix) {
  const { column } = questionOf(fix);
  return Boolean(cellsOf(student)[column] || otherFileWith(student, column));
}

function acceptFix(student, fix) {
  const [column, commentColumn] = columnsOf(questionOf(fix));
  const lost = rounded(fix.fixed_score - markFor(fix));
  const comment = `Marked as if a small slip were fixed${lost ? `, less ${counted(lost, "point")}` : ""}.`;
  const typed = cellsOf(student)[commentColumn] ?? "";
  const isOwn = typed && !typed.startsWith("Marked as if");
  const refusal = adjust(student, { [column]: markFor(fix), [commentColumn]: isOwn ? typed : comment });
  $("#settle").replaceWith(settleForm(student));
  $("#fixes").replaceWith(fixesView(student, refusal));
  $("#close").focus();
}

// The key never replaces a mark that someone has given.
function acceptNextFix(student) {
  const fix = student.fixes?.find((each) => !isMarkedByHand(student, each));
  if (fix) acceptFix(student, fix);
}

function diffView(diff) {
  const kinds = { "+": "ins", "-": "del" };
  const lines = diff.split("\n").filter((line) => !line.startsWith("+++ "));
  const drawn = (line) =>
    line.startsWith("--- ") ? element("b", {}, line.slice(4)) : element(kinds[line[0]] ?? "span", {}, line);
  return element("pre", { className: "diff" }, lines.map(drawn));
}

function fixesView(student, refusal = "") {
  if (!student.fixes?.length) return "";
  const next = student.fixes.find((fix) => !isMarkedByHand(student, fix));
  const label = (fix) => `Give ${outOf(markFor(fix), fix.max_score)}${fix === next ? " (F)" : ""}`;
  const buttons = student.fixes.map((fix) => control(label(fix), () => acceptFix(student, fix)));
  const input = element("input", { type: "number", min: 0, step: 0.01, name: "deduction", value: deduction() });
  input.oninput = () => {
    if (!input.validity.valid) return;
    changeDesk(() => (desk.deduction = number(input.value)));
    student.fixes.forEach((fix, index) => (buttons[index].textContent = label(fix)));
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    $("#verdicts").focus(); // Out of the field, so that the keys work again.
  };
  return element("div", { id: "fixes" }, [
    ...student.fixes.flatMap((fix, index) => [
      element("p", {}, [
        element("b", {}, fix.question),
        ` would earn ${outOf(fix.fixed_score, fix.max_score)} with this edit, instead of ${points(fix.score)}.`,
      ]),
      diffView(fix.diff),
      element("p", { className: "options" }, [
        buttons[index],
        isMarkedByHand(student, fix) && element("small", {}, "It has a mark by hand."),
      ]),
    ]),
    element("div", { className: "fields" }, element("label", {}, [element("span", {}, "Points to take off for a slip"), input])),
    element("p", { className: "alert", role: "alert" }, refusal),
  ]);
}
