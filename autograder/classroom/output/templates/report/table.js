// The table of students, with its search and sorting.

const PAGE_SIZE = 100;
const columns = [
  { label: "Name", value: (student) => student.name },
  { label: "Id", value: (student) => student.id },
  { label: "Score", value: (student) => student.score, numeric: true },
  ...questions.map((question) => ({
    label: spaced(question.name),
    value: (student) => student.marks.get(question).score,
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
  const tags = student.tags.map((tag) => element("span", { className: "tag" }, tag));
  const name = element("td", {}, [nameButton(student, place, matches), ...tags]);
  return element("tr", {}, [name, ...cells]);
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
  if (event.key !== "/" || $("dialog[open]") || isTyping(event)) return;
  event.preventDefault();
  $("#students").scrollIntoView();
  $("#search").focus();
};
sortBy(columns[0]);
