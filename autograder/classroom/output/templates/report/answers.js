// A written answer as a TA reads it, and how far its marking has come.

function answerView(answer, hideNames) {
  if (answer.blank) return [note("No answer, and nothing else that could be one.")];
  const names = answer.documents.map((name) => (hideNames ? name.replace(/.*\./, "a .") : name));
  return [
    answer.html ? prose(answer.html) : note("There is nothing under this question's heading."),
    names.length > 0 && note(`Also look in the submission at: ${names.join(", ")}`),
    answer.strayHtml &&
      element("details", { open: true, className: "stray" }, [
        element("summary", {}, "Other text of theirs, which may belong to it"),
        prose(answer.strayHtml),
      ]),
    answer.typed &&
      element("details", {}, [element("summary", {}, "As typed"), element("pre", {}, answer.typed)]),
  ].filter(Boolean);
}

// A blank answer gets 0 by itself, unless it takes the place of one that had a mark.
const needsReading = (answer, question) =>
  !answer.blank || answer.students.some((student) => student.marks.get(question).earlier !== null);
const answersToRead = (question) => question.answers.filter((a) => needsReading(a, question));
const isMarked = (answer, question) =>
  answer.students.every((student) => markOf(student, question).score !== null);
