// Student text reaches the page only through element(), which makes text nodes, never markup.

const PAGE_SIZE = 100;
const STATUS = { needs_human: "Needs a human", error: "Grader error" };

const $ = (selector) => document.querySelector(selector);
const points = (value) => (value == null ? "–" : String(Number(value.toFixed(2))));
const mark = (score, maxScore) => `${points(score)} / ${points(maxScore)}`;
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
const spaced = (name) => name.replaceAll("_", " ");
// So that "zoe" finds Zoë, and "off_by_one" finds "off by one".
const folded = (text) => spaced(text).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function element(tag, properties, children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of [children].flat()) if (child) node.append(child);
  return node;
}

// The class

const data = JSON.parse($("#data").textContent);
const verdicts = data.verdicts.map(
  ([message, [question, title, hidden, score, maxScore, mistake]]) =>
    ({ message, question, title, hidden, score, maxScore, mistake, passed: score === maxScore }),
);
const questions = [...new Set(verdicts.map((row) => row.question))];
const students = data.students.map((student) => {
  const rows = student.verdicts.map((index) => verdicts[index]);
  const mistakes = rows.filter((row) => !row.passed).map((row) => row.mistake ?? "unrecognised");
  const findings = STATUS[student.status] ?? spaced([...new Set(mistakes)].join(", "));
  const searchable = folded(`${student.name} ${student.id} ${findings}`);
  return { ...student, rows, findings, searchable };
});

const rowsIn = (student, question) => student.rows.filter((row) => row.question === question);

function subtotal(student, question) {
  const rows = student.status === "graded" ? rowsIn(student, question) : [];
  return rows.length ? sum(rows, "score") : null;
}

// One student's code beside their verdicts

const dialog = $("dialog");
let viewing = { list: [], place: 0 };

function view(list, place) {
  viewing = { list, place };
  const student = list[place];
  $("#who").replaceChildren(element("bdi", {}, student.name), element("small", {}, student.id));
  $("#place").textContent = `${place + 1} of ${list.length}`;
  $("#code").replaceChildren(...student.code.flatMap(listing));
  if (!student.code.length) $("#code").append(element("p", { className: "faint" }, "No code."));
  $("#verdicts").replaceChildren(
    ...overview(student),
    ...questions.flatMap((question) => questionMarks(question, rowsIn(student, question))),
  );
  if (!dialog.open) dialog.showModal();
  // Arrow keys need the focus in the dialog, and redrawing may have removed what held it.
  if (!$("dialog button:focus")) $("#close").focus();
  $("#code").scrollTop = $("#verdicts").scrollTop = 0;
}

function step(by) {
  const { list, place } = viewing;
  view(list, (place + by + list.length) % list.length);
}

function listing([name, lines]) {
  const items = lines.map((index) => element("li", {}, data.lines[index]));
  return [element("h3", {}, name), element("ol", {}, items)];
}

function overview(student) {
  const { status, score, file, reason, notes, comment } = student;
  const { raw_score: rawScore, max_score: maxScore } = student;
  const adjusted = rawScore !== null && rawScore !== score;
  const asides = [adjusted && `${points(rawScore)} before adjustments`, file].filter(Boolean);
  const remarks = [reason, ...notes, comment && `Comment: ${comment}`].filter(Boolean);
  return [
    element("h2", {}, [
      STATUS[status] ?? mark(score, maxScore),
      element("small", {}, asides.join(" · ")),
    ]),
    ...remarks.map((remark) => element("p", { className: "note" }, remark)),
  ];
}

function questionMarks(question, rows) {
  if (!rows.length) return [];
  // A question with nothing to say starts folded, so that the failures are in sight.
  return element("details", { open: rows.some((row) => !row.passed || row.message) }, [
    element("summary", { className: "question" }, [
      element("b", {}, question),
      element("b", {}, mark(sum(rows, "score"), sum(rows, "maxScore"))),
    ]),
    element("ul", {}, rows.map(verdictItem)),
  ]);
}

function verdictItem(row) {
  return element("li", { className: row.passed ? "row" : "row failed" }, [
    element("span", {}, [row.title, row.hidden && element("small", {}, " hidden")]),
    element("span", { className: "mark" }, mark(row.score, row.maxScore)),
    row.message && element("pre", {}, row.message),
  ]);
}

// Previous and Next then walk the list that the name was picked from.
const nameButton = (student, place, list) =>
  element("button", { onclick: () => view(list, place) }, student.name);

$("#previous").onclick = () => step(-1);
$("#next").onclick = () => step(1);
$("#close").onclick = () => dialog.close();
dialog.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) step(by);
};

// Names in the summary

const ungraded = students.filter((student) => student.status !== "graded");
document.querySelectorAll("#needs-human button").forEach((button, place) => {
  button.onclick = () => view(ungraded, place);
});

for (const details of document.querySelectorAll("[data-students]")) {
  const listNames = () => {
    const group = details.dataset.students.split(",").map((position) => students[position]);
    details.append(element("p", { className: "names" }, group.map(nameButton)));
  };
  details.addEventListener("toggle", listNames, { once: true });
}

// The table

const columns = [
  { label: "Name", value: (student) => student.name },
  { label: "Id", value: (student) => student.id },
  { label: "Score", value: (student) => student.score, numeric: true },
  ...questions.map((question) => ({
    label: spaced(question),
    value: (student) => subtotal(student, question),
    numeric: true,
  })),
  { label: "Findings", value: (student) => student.findings },
];
const alignment = (column) => ({ className: column.numeric ? "number" : "" });
const collator = new Intl.Collator(undefined, { numeric: true });
let sorted = students;
let matches = students;

function sortBy(column) {
  const sign = column.header.ariaSort === "ascending" ? -1 : 1;
  for (const { header } of columns) header.ariaSort = null;
  column.header.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = column.numeric ? (a, b) => a - b : collator.compare;
  sorted = students
    .map((student) => [column.value(student), student])
    // No score is not a low score, so it comes last either way.
    .sort(([a], [b]) => (a === null) - (b === null) || sign * compare(a, b))
    .map(([, student]) => student);
  search();
}

function search() {
  const words = folded($("#search").value).split(/\s+/);
  matches = sorted.filter((student) => words.every((word) => student.searchable.includes(word)));
  $("tbody").replaceChildren();
  showMore();
}

function showMore() {
  const body = $("tbody");
  const end = Math.min(body.rows.length + PAGE_SIZE, matches.length);
  for (let place = body.rows.length; place < end; place++) body.append(tableRow(place));
  $("#more").hidden = end === matches.length;
  $("#matches").textContent =
    `${matches.length} of ${students.length}` + ($("#more").hidden ? "" : `, first ${end} shown`);
}

function tableRow(place) {
  const student = matches[place];
  const cells = columns.slice(1).map((column) => {
    const value = column.value(student);
    return element("td", alignment(column), column.numeric ? points(value) : value);
  });
  return element("tr", {}, [element("td", {}, nameButton(student, place, matches)), ...cells]);
}

for (const column of columns) {
  const button = element("button", { onclick: () => sortBy(column) }, column.label);
  column.header = element("th", { scope: "col", ...alignment(column) }, button);
  $("thead tr").append(column.header);
}
$("#more").onclick = () => {
  const firstNew = $("tbody").rows.length;
  showMore();
  $("tbody").rows[firstNew].querySelector("button").focus();
};
$("#search").oninput = search;
document.onkeydown = (event) => {
  if (event.key !== "/" || dialog.open || event.target === $("#search")) return;
  event.preventDefault();
  $("#students").scrollIntoView();
  $("#search").focus();
};
sortBy(columns[0]);
