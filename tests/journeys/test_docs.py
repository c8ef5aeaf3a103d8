"""The docs' commands, run as they are shown."""

import json
import os
import re
import shlex
import subprocess
import sysconfig
import zipfile

import pytest
import typer.main

from autograder.cli import app
from tests.authoring.tiny_courses import Tiny
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def shell(script, cwd):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=cwd,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_authoring_guide_word_for_word(tmp_path):
    guide = (ROOT / "docs/authors.md").read_text().partition("## The files of a course")[0]
    files = re.findall(r"^`(\S+)` [^\n]*:\n\n```\w+\n(.*?)```", guide, re.DOTALL | re.MULTILINE)
    assert len(files) == 4
    assert sum(text.count("\n") for _, text in files) < 60
    for name, text in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert "The audit passed" in shell(blocks("docs/authors.md", "sh")[0], tmp_path)
    assert json.loads((tmp_path / "out/results.json").read_text())["students"][0]["score"] == 10

    zipfile.ZipFile(tmp_path / "dist/student.zip").extractall(student := tmp_path / "student")
    (student / "stats.py").write_text("def median(xs):\n    return sorted(xs)[len(xs) // 2]\n")
    assert "An even count has two middles" in shell("python check.py || true", student)


def test_the_guides_test_of_an_exception(tmp_path):
    (example,) = (block for block in blocks("docs/authors.md", "py") if "Raises" in block)
    reference = 'def median(numbers):\n    "The middle."\n    raise ValueError\n'
    Tiny(reference, f'question = Question("median")\n{example}').write(tmp_path)
    assert "The audit passed" in shell("homework audit", tmp_path)


def test_the_guides_class_word_for_word(tmp_path):
    guide = (ROOT / "docs/authors.md").read_text().split("## Classes")[1].split("\n## ")[0]
    for name, text in re.findall(r"^`(\S+)` [^\n]*:\n\n```\w+\n(.*?)```", guide, re.S | re.M):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    output = shell("homework audit", tmp_path)
    assert "1 right solution gets full marks, the stubs get 0, and 1 wrong one is caught" in output
    assert "Warning" not in output


def test_the_readmes_staff_commands(tmp_path):
    (script,) = (block for block in blocks("README.md", "sh") if "homework init" in block)
    report = shell("homework demo", tmp_path)
    assert "made-up class" in report
    assert (tmp_path / "demo/results/report.html").exists()
    shell("python -m zipfile -c submissions.zip demo/class", tmp_path)
    # One question is set, as a user might, since another test audits them all.
    init, *rest = script.splitlines()
    edit = "echo '{title: T, module: planning, questions: {stopping_threshold: 9}}' > homework.yaml"
    assert "Wrote student.zip" in shell("\n".join([init, edit, *rest]), tmp_path)
    assert (tmp_path / "hw/out/grades.csv").read_text().count("\n") == 25


def test_the_students_commands(student_folder, right):
    (student_folder / "planning.py").write_text(right)
    for page in ("README.md", "docs/students.md"):
        (script,) = (block for block in blocks(page, "sh") if "check.py" in block)
        assert "52/52" in shell(re.sub(r".*pip install.*", "", script), student_folder)


def test_the_readmes_sample_output_is_real(student_folder, course):
    source = course.sources["solutions/alternatives/python_loops.py"].replace(
        "gamma, old,", "gamma, V,"
    )
    (student_folder / "planning.py").write_text(source)
    assert blocks("README.md", "text")[0] in shell("python check.py || true", student_folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_have_those_options(page):
    text, commands = page.read_text(), typer.main.get_command(app).commands
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for line in re.findall(r"(?:^|`)homework ([a-z]+[^`#\n]*)", text, re.MULTILINE):
        name, *words = shlex.split(line.rstrip("\\"))
        options = {option for parameter in commands[name].params for option in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= options


def test_bad_usage_says_what_to_do_and_exits_with_2(run, tmp_path):
    assert "homework init" in run("-m", "autograder", "audit", cwd=tmp_path, status=2)
    (tmp_path / "mine.txt").write_text("kept")
    assert "not an empty folder" in run("-m", "autograder", "init", ".", cwd=tmp_path, status=2)
    assert "does not exist" in run("-m", "autograder", "check", "no.py", cwd=tmp_path, status=2)
