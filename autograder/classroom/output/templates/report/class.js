// The class as the last run left it, unpacked from report_data.py.

const STATUS = { unmarked: "To be marked", needs_human: "Needs a human", error: "Grader error" };

const data = JSON.parse($("#data").textContent);
const verdicts = data.verdicts.map(([question, title, hidden, score, maxScore, message, causes]) => (
  { question, title, hidden, score, maxScore, message, causes, passed: score === maxScore }
));
const lastMarks = data.marks.map(([score, byHand, comment, file, earlier]) => (
  { score, byHand, comment, file, earlier }
));
// Only a written question has `answers`.
const questions = data.questions.map((question) => ({ ...question, ...data.written[question.name] }));
const writtenQuestions = questions.filter((question) => question.answers);

const students = data.students.map((student) => {
  const rows = student.verdicts.map((index) => verdicts[index]);
  const marks = new Map(questions.map((question, n) => [question, lastMarks[student.marks[n]]]));
  const failures = rows.filter((row) => !row.passed);
  const named = failures.flatMap((row) => (row.causes.length ? row.causes : "unrecognised"));
  const causes = [...new Set(named)].map(spaced);
  const findings = [STATUS[student.status], ...causes].filter(Boolean).join(", ");
  const byHand = questions.some((question) => !question.answers && marks.get(question).byHand);
  const tags = [
    student.late_percent && `late −${points(student.late_percent)}%`,
    student.overridden && "overridden",
    (student.added || byHand) && `adjusted ${student.added ? signed(student.added) : ""}`.trim(),
  ].filter(Boolean);
  const searchable = folded([student.name, student.ascii, student.id, findings, ...tags].join(" "));
  return { ...student, rows, marks, causes, findings, tags, searchable, answers: new Map() };
});
const studentsById = new Map(students.map((student) => [student.id, student]));
const held = students.filter(({ status }) => status === "needs_human" || status === "error");

for (const question of writtenQuestions) {
  for (const answer of question.answers) {
    answer.students = answer.students.map((position) => students[position]);
    for (const student of answer.students) student.answers.set(question, answer);
  }
}

const rowsIn = (student, question) => student.rows.filter((row) => row.question === question.name);
