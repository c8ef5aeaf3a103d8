// This TA's adjustments: their file as the last run read it, and what they have changed since.
// To change anything, call adjust(student, { add: 3, comment: "…" }), with the file's column names.

const STORAGE_KEY = `homework ${data.key}`;
const listeners = [];
const onChange = (listener) => listeners.push(listener);
const rowsById = (rows) => new Map(rows.map((row) => [row.id, row]));
const files = new Map(Object.entries(data.files).map(([name, rows]) => [name, rowsById(rows)]));

// `drafts` has one for each file name. In its `rows`, an empty cell clears the file's.
let desk = { file: "", drafts: {}, comments: {}, hideNames: false, share: "1/1", readBy: 0 };
let isStored = true;

const draft = () => (desk.drafts[desk.file] ??= { rows: {}, unsaved: false, everSaved: false });
// The prefix keeps an id such as "constructor" from meaning anything to JavaScript.
const draftKey = (student) => `id ${student.id}`;
const rowInFile = (student) => files.get(desk.file)?.get(student.id);
const cellsOf = (student) => ({ ...rowInFile(student), ...draft().rows[draftKey(student)] });
const isChanged = (student) => draftKey(student) in draft().rows;

function loadDesk() {
  try {
    // Another tab may have stored marks meanwhile.
    if (isStored) desk = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? desk;
  } catch {
    isStored = false;
  }
}

function changeDesk(change) {
  loadDesk();
  change();
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(desk));
  } catch {
    isStored = false;
  }
  for (const listener of listeners) listener();
}

// A newer report has taken changes out of the draft, so a file saved from this one would lack them.
const OLD_REPORT = "This report is out of date. Reload it, or open the newest one.";
function isOldReport() {
  loadDesk();
  return desk.readBy > data.time;
}

const columnsOf = (question) => [question.column, `${question.name}_comment`];
const writtenQuestionOf = (column) => writtenQuestions.find((q) => columnsOf(q).includes(column));

// Whether a row's mark for a written question was given for the answer that is there now.
function isCurrent(row, student, question) {
  const fingerprint = row[`${question.name}_answer`];
  if (!columnsOf(question).some((column) => row[column])) return false;
  if (fingerprint) return fingerprint === student.answers.get(question).fingerprint;
  return student.marks.get(question).earlier === null;
}

// Another TA's file that has this cell. A second value would stop the next run.
function otherFileWith(student, column) {
  const question = writtenQuestionOf(column);
  const rivals = { score: ["add"], add: ["score"], extension: ["due"] }[column] ?? [];
  return [...files.keys()].find((name) => {
    const row = name !== desk.file && files.get(name).get(student.id);
    if (!row || column === "note") return false;
    return question ? isCurrent(row, student, question) : [column, ...rivals].some((c) => row[c]);
  });
}

// A written question's mark as the next run would have it.
function markOf(student, question) {
  const row = cellsOf(student);
  const [score, comment] = columnsOf(question).map((column) => row[column] ?? "");
  if (isCurrent(row, student, question)) return { score: score ? number(score) : null, comment };
  const last = student.marks.get(question);
  const cleared = last.file === desk.file && rowInFile(student)?.[question.column];
  return last.byHand && !cleared ? last : { score: null, comment: "" };
}

// The cells that tie these values to the work that the TA is looking at.
function ties(student, cells) {
  const tied = "extension" in cells ? { due: "" } : {};
  for (const column of Object.keys(cells)) {
    const question = writtenQuestionOf(column);
    const isRuling = ["score", "add", "submitted", "note", ...questions.flatMap(columnsOf)];
    if (question) {
      // What was said of an earlier answer must not come back with the new fingerprint.
      const isOld = !isCurrent(cellsOf(student), student, question);
      for (const each of isOld ? columnsOf(question) : []) tied[each] = "";
      tied[`${question.name}_answer`] = student.answers.get(question).fingerprint;
    } else if (isRuling.includes(column)) {
      // Only a new note confirms a row that has gone out of date.
      if (cells.note || !student.to_settle.includes("outdated")) tied.work = student.work;
    }
  }
  return tied;
}

// Changes the cells of one student or of several. Gives the reason if it can't, and "" if it did.
function adjust(whom, cells) {
  if (isOldReport()) return OLD_REPORT;
  const group = [whom].flat();
  for (const student of group) {
    const taken = Object.keys(cells).map((column) => otherFileWith(student, column)).find(Boolean);
    if (taken) return `${taken} has this already. To change it, put that name in “Your file”.`;
    const { score, add } = { ...cellsOf(student), ...cells };
    if ((score || score === 0) && add) return "A final score takes no added points. Keep one.";
  }
  changeDesk(() => {
    for (const student of group) {
      const changes = Object.entries({ ...ties(student, cells), ...cells });
      const row = (draft().rows[draftKey(student)] ??= {});
      for (const [column, value] of changes) row[column] = String(value ?? "").trim();
    }
    draft().unsaved = true;
  });
  return "";
}

// Once a run has read a change, the file has the last word on it.
changeDesk(() => {
  if (isOldReport()) return;
  for (const [name, { rows }] of Object.entries(desk.drafts)) {
    for (const student of students.filter((each) => draftKey(each) in rows)) {
      const [row, read] = [rows[draftKey(student)], files.get(name)?.get(student.id) ?? {}];
      for (const column of Object.keys(row).filter((each) => row[each] === (read[each] ?? ""))) {
        if (row[column]) desk.readBy = data.time;
        delete row[column];
      }
      if (!Object.keys(row).length) delete rows[draftKey(student)];
    }
  }
});
