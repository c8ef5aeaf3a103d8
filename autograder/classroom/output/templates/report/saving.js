// The bar that names this TA's file and saves it.

const TIES = /^(id|name|work)$|_answer$/;
// As in grades.csv: a spreadsheet must not run a cell as a formula.
const FORMULA = /(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@])/g;

function csvCell(text = "") {
  const safe = /^-[\d.]+$/.test(text) ? text : text.replace(FORMULA, "'");
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function fileText() {
  const rowsOfFile = new Map(files.get(desk.file));
  for (const student of students.filter(isChanged)) {
    rowsOfFile.set(student.id, { name: student.name, ...cellsOf(student), id: student.id });
  }
  const filled = (row) => Object.keys(row).filter((column) => row[column]);
  const rows = [...rowsOfFile.values()].filter((row) => filled(row).some((c) => !TIES.test(c)));
  const used = new Set(rows.flatMap(filled));
  const marks = questions.flatMap(columnsOf).filter((column) => used.has(column));
  const ties = [...used].filter((column) => TIES.test(column));
  const rest = [...used].filter((column) => !TIES.test(column));
  const columns = [...new Set(["id", "name", ...marks, ...rest, ...ties])];
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return `\ufeff${lines.map((cells) => cells.map(csvCell).join(",")).join("\r\n")}\r\n`;
}

function chooseFile(typed) {
  const name = typed.trim().replace(/\.csv$/i, "");
  changeDesk(() => {
    const [old, moving] = [desk.file, draft()];
    desk.file = name && `${name}.csv`;
    // Marks that were never saved under the old name follow the TA to the new one.
    if (moving.everSaved || files.has(old) || old === desk.file) return;
    for (const [key, cells] of Object.entries(moving.rows)) {
      draft().rows[key] = { ...draft().rows[key], ...cells };
    }
    draft().unsaved ||= moving.unsaved;
    delete desk.drafts[old];
  });
}

function save(bar) {
  chooseFile(bar.querySelector("input").value);
  if (isOldReport() || !bar.reportValidity()) return;
  const href = URL.createObjectURL(new Blob([fileText()], { type: "text/csv" }));
  element("a", { href, download: desk.file }).click();
  changeDesk(() => Object.assign(draft(), { unsaved: false, everSaved: true }));
}

const unsavedFiles = () => Object.keys(desk.drafts).filter((name) => desk.drafts[name].unsaved);

function savingStatus() {
  if (isOldReport()) return OLD_REPORT;
  if (!isStored && draft().unsaved) return "Not saved, and this browser won't keep it";
  if (draft().unsaved) return "Not saved yet";
  if (unsavedFiles().length) return `Not saved yet: ${unsavedFiles().join(", ")}`;
  return students.some(isChanged) ? `Saved. Grade again with --adjustments ${desk.file}` : "";
}

function drawSaveBars() {
  for (const bar of $$(".save")) {
    bar.querySelector("input").value = desk.file.replace(/\.csv$/, "");
    const className = unsavedFiles().length ? "alert" : "faint";
    Object.assign(bar.querySelector("span"), { className, textContent: savingStatus() });
  }
}

for (const bar of $$(".save")) {
  bar.querySelector("input").onchange = (event) => {
    chooseFile(event.target.value);
    followAddress(); // Which cells are this TA's own has changed.
  };
  bar.onsubmit = (event) => {
    event.preventDefault();
    // Enter in the name only chooses the file, unless there is something to save.
    if (draft().unsaved || document.activeElement.tagName !== "INPUT") save(bar);
  };
}
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save($("dialog[open] .save") ?? $(".save"));
});
addEventListener("beforeunload", (event) => unsavedFiles().length && event.preventDefault());
onChange(drawSaveBars);
drawSaveBars();
