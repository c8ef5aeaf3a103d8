// The form in a student's view that settles a case, or changes a mark, in this TA's file.

const NEXT_STEPS = {
  file: "Read the files, and choose the one to grade.",
  marks: "Give each question a mark. The late penalty still applies.",
  attempt: "Choose the attempt to grade; 1 is the first.",
  submitted: "Look up the time of submission in the LMS.",
  extension: "Or write “waive” as the extension, for no penalty.",
  gradebook_id: "Give this student's id in the gradebook, or “none”.",
  outdated: "Check the values of the file named above against this work. Change them, then confirm.",
};
const pointsUpTo = (max) => ({ type: "number", min: 0, max, step: 0.01 });
const TIME = String.raw`\d{4}-\d\d-\d\d[ T]\d\d?:\d\d.*`;
const FIELDS = {
  add: ["Add or take off points", { type: "number", step: 0.01, placeholder: "5 or -5" }],
  score: ["Final score", pointsUpTo(students[0]?.max_score)],
  extension: ["Extension", { pattern: String.raw`waive|[\d.]+ ?(days?|hours?)|\d{4}-.+`, placeholder: "2 days, or waive" }],
  submitted: ["Submitted", { pattern: TIME, placeholder: "2031-03-05 09:30" }],
  file: ["File to grade", {}],
  attempt: ["Attempt", { type: "number", min: 1 }],
  gradebook_id: ["Id in the gradebook", {}],
  comment: ["Comment for the student", {}],
};

function field(student, column, label, properties) {
  const taken = otherFileWith(student, column);
  const question = writtenQuestionOf(column);
  const row = taken ? files.get(taken).get(student.id) : cellsOf(student);
  const text = question && !isCurrent(row, student, question) ? "" : (row[column] ?? "");
  const value = text && properties.type === "number" ? number(text) : text;
  const input = element("input", { ...properties, name: column, value, disabled: Boolean(taken) });
  const problem = element("small", { className: taken ? "" : "alert" }, taken && `in ${taken}`);
  input.oninput = () => {
    // Half of a value that was mistyped must not stay in the file.
    const refusal = adjust(student, { [column]: input.validity.valid ? input.value : "" });
    problem.textContent = refusal || (input.validity.valid ? "" : `Not kept. ${input.validationMessage}`);
  };
  return element("label", {}, [element("span", {}, label), input, problem]);
}

function markField(student, question) {
  const rows = rowsIn(student, question);
  const placeholder = rows.length ? `tests: ${points(sum(rows, "score"))}` : "";
  const label = `${question.name}, of ${points(question.maxScore)}`;
  return field(student, question.column, label, { ...pointsUpTo(question.maxScore), placeholder });
}

// Buttons for the usual answers to a case. Each is a label and the cells that it sets.
function shortcuts(student) {
  const tested = questions.filter((question) => !question.answers);
  const marks = tested.map((q) => [q.column, rounded(sum(rowsIn(student, q), "score"))]);
  const all = {
    file: student.code.map(([name]) => [`Grade ${name}`, { file: name }]),
    marks: [[student.rows.length ? "Accept the tests' marks" : "Give 0 for the code", Object.fromEntries(marks)]],
    extension: [["No penalty", { extension: "waive" }]],
    outdated: [["Confirm these values", { note: `Confirmed ${new Date().toISOString()}` }]],
  };
  return student.to_settle.flatMap((step) => all[step] ?? []);
}

function shortcutButton(student, [label, cells], problem) {
  return control(label, () => {
    problem.textContent = adjust(student, cells);
    if (problem.textContent) return;
    $("#settle").replaceWith(settleForm(student));
    $("#settle button").focus();
  });
}

function settleForm(student) {
  const steps = [...new Set(student.to_settle)];
  const fields = [
    ...questions.map((q) => [q.answers ? "written" : "marks", markField(student, q)]),
    ...Object.entries(FIELDS).map(([column, each]) => [column, field(student, column, ...each)]),
  ];
  const isInSight = ([step, label]) =>
    steps.includes(step) || (step !== "written" && label.querySelector("input").value !== "");
  const grid = (some) => element("div", { className: "fields" }, some.map(([, label]) => label));
  const problem = element("p", { className: "alert", role: "alert" });
  return element("div", { id: "settle" }, [
    steps.length > 0 &&
      element("p", {}, [element("b", {}, "Next: "), steps.map((step) => NEXT_STEPS[step]).join(" ")]),
    element("p", { className: "options" }, shortcuts(student).map((each) => shortcutButton(student, each, problem))),
    problem,
    grid(fields.filter(isInSight)),
    element("details", {}, [
      element("summary", {}, steps.length ? "Other adjustments" : "Adjust"),
      grid(fields.filter((each) => !isInSight(each))),
    ]),
  ]);
}
