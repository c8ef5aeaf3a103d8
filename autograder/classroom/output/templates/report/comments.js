// Reusable comments. One that is in use is a line of the student's comment: "No base case (-2)".
// So they travel between TAs in the adjustments files, and need no other record.

const WITH_POINTS = /^(.+) \(([+-]\d*\.?\d+|0)\)$/;
const lineOf = (comment) => `${comment.text} (${signed(comment.points)})`;
const linesOf = (text) => text.split(/\r?\n/).filter(Boolean);
const isReusable = (line) => WITH_POINTS.test(line);

// In an order that never changes as marking goes on, so that each keeps its letter.
function reusableLines(question) {
  const inFiles = students.flatMap((student) => linesOf(student.marks.get(question).comment));
  const { added = [], edits = [] } = desk.comments[question.name] ?? {};
  const edited = (line) => edits.reduce((now, [old, next]) => (now === old ? next : now), line);
  const all = [...question.comments.map(lineOf), ...added, ...inFiles.filter(isReusable)];
  return [...new Set(all.map(edited))];
}

function scoreFrom(lines, question) {
  const taken = lines.filter(isReusable).map((line) => Number(WITH_POINTS.exec(line)[2]));
  const score = taken.reduce((total, each) => total + each, question.maxScore);
  return rounded(Math.min(Math.max(score, 0), question.maxScore));
}

// Adds a comment, or rewrites one in every mark of this TA's that uses it.
function keepComment(question, line, oldLine) {
  changeDesk(() => {
    const own = (desk.comments[question.name] ??= { added: [], edits: [] });
    if (oldLine) own.edits.push([oldLine, line]);
    else own.added.push(line);
  });
  for (const student of oldLine ? students : []) {
    const { score, comment } = markOf(student, question);
    const before = linesOf(comment);
    if (!before.includes(oldLine)) continue;
    const after = before.map((each) => (each === oldLine ? line : each));
    // A mark that was typed over the comments' sum stays as it is.
    const follows = score === scoreFrom(before, question);
    adjust(student, markCells(question, follows ? scoreFrom(after, question) : score, after));
  }
}

function markCells(question, score, lines) {
  const [scoreColumn, commentColumn] = columnsOf(question);
  return { [scoreColumn]: score, [commentColumn]: lines.join("\n") };
}
