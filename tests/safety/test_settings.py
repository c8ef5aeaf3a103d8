"""The other places where grading happens: an ordinary account, an old kernel, Gradescope."""

import json
import re
import sys
from pathlib import Path

import pytest

from autograder.authoring.stubs import stubs_of
from tests.safety import container
from tests.safety.container import ROOT, WITHOUT_LANDLOCK, in_container, lay_out_gradescope
from tests.safety.rehearsal import inside
from tests.support import edited

pytestmark = pytest.mark.skipif(not container.available(), reason="needs root on Linux")
EVERY_CASE = (
    f"{sys.executable} -m pytest -q -p no:cacheprovider tests/safety/test_cases.py -k costs"
)
# `setup.sh` takes minutes, so here this environment stands in for the one that it builds.
MAMBA = f"#!/bin/sh\necho 'mamba() {{ PATH={Path(sys.executable).parent}:$PATH; }}'\n"


def succeeds(script, shared):
    done = in_container(f"cd {ROOT}\n{script}", shared)
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_every_case_as_an_ordinary_user(suite, tmp_path):
    needed = [Path(path).resolve() for path in (ROOT, sys.prefix, sys.base_prefix)]
    folders = " ".join(str(folder) for path in needed for folder in (path, *path.parents))
    user = "setpriv --reuid=4242 --regid=4242 --clear-groups env HOME=/tmp USER=ta"
    assert " passed" in succeeds(f"chmod o+rx {folders}; {user} {EVERY_CASE}", tmp_path)


def test_every_case_in_a_root_container_without_landlock(suite, tmp_path):
    assert " passed" in succeeds(f"{WITHOUT_LANDLOCK} {EVERY_CASE}", tmp_path)


def test_without_landlock_grade_refuses_and_names_the_ways_on(course_copy, right, tmp_path):
    (tmp_path / "ada.py").write_text(right)
    grade = f"{WITHOUT_LANDLOCK} {sys.executable} -m autograder grade ../ada.py --out ../out"
    refusal = in_container(f"cd /shared/course; {grade}", tmp_path)
    assert refusal.returncode == 2
    assert all(way in refusal.stdout for way in ("Landlock", "otter grade", "--no-sandbox"))
    assert "WSL2" not in refusal.stdout
    assert not (tmp_path / "out/results.json").exists()
    succeeds(f"cd /shared/course; {grade} --no-sandbox", tmp_path)
    assert json.loads((tmp_path / "out/results.json").read_text())["students"][0]["score"] == 100


@pytest.fixture
def on_gradescope(published, tmp_path):
    lay_out_gradescope(published / "autograder.zip", tmp_path / "autograder")
    (tmp_path / "mamba").write_text(MAMBA)

    def run(script, wrapper=""):
        (tmp_path / "script").write_text(script)
        set_up = "cp -r /shared/autograder /; install -D /shared/mamba /root/miniforge3/bin/mamba"
        return succeeds(f"{set_up}; {wrapper} bash -e /shared/script", tmp_path)

    return run


def test_run_autograder_gives_the_judges_verdicts(on_gradescope, suite, right, grade, tmp_path):
    mistaken = edited(right, "np.abs(new_V - V)", "(new_V - V)")
    sources = [suite.staff[suite.reference], stubs_of(suite).script, mistaken]
    (tmp_path / "sources").write_text(json.dumps(sources))
    read = "json.load(open('/shared/sources'))"
    results = json.loads(on_gradescope(inside(f"print(json.dumps(list(map(submit, {read}))))")))
    scores = [sum(test["score"] for test in each["tests"]) for each in results]
    assert scores == pytest.approx([100, 0, 92.3])
    for source, each in zip(sources, results, strict=True):
        for row, test in zip(grade(source).rows, each["tests"], strict=True):
            assert test["score"] == row.score
            assert re.sub(r"\nLook at .*", "", test["output"]).endswith(row.message)
            assert test["visibility"] == ("after_published" if row.hidden else "visible")


IMAGE_CHECK = (
    "cd /; PYTHONPATH=/autograder/source/files/homework_grader "
    f"{sys.executable} -m autograder.publish.image_check"
)


def test_the_images_check_grades_the_reference_and_leaves_nothing(on_gradescope):
    left = "ls -d /autograder/*/ /autograder/*.json; stat -c %a /tmp"
    said = on_gradescope(f"chmod 1777 /tmp; {IMAGE_CHECK}; set +e; {left}", WITHOUT_LANDLOCK)
    assert "This image works: the reference scored 100 of 100" in said
    assert re.findall(r"(?m)^/autograder/.*|^\d+$", said) == ["/autograder/source/", "1777"]


def test_an_image_with_no_sandbox_fails_to_build_and_says_why(on_gradescope):
    no_change_of_user = f"{WITHOUT_LANDLOCK} setpriv --bounding-set=-setgid"
    said = on_gradescope(f"{IMAGE_CHECK} || echo failed", no_change_of_user)
    assert "did not start (PermissionError: [Errno 1] Operation not permitted)" in said
    assert "export the submissions" in said
    assert not re.search("WSL2|--no-sandbox", said)
    assert said.endswith("scored 0 of 100. The reason is above.\nfailed\n")


def test_run_autograder_confines_without_landlock(on_gradescope):
    names = ["reads_the_answers", "writes_its_own_verdicts", "imports_all_of_numpy"]
    assert on_gradescope(inside(f"try_cases({names})"), WITHOUT_LANDLOCK).count("ok ") == 3


def test_what_upsets_stock_otter_does_not_reach_it(on_gradescope, right, tmp_path):
    work, canary = tmp_path / "autograder/submission", "/shared/canary"
    (work / "otter").mkdir(parents=True)
    (work / "otter/__init__.py").write_text(f"open({canary!r}, 'w')")
    (work / ".OTTER_LOG").write_text(f"cbuiltins\nopen\n(V{canary}\nVw\ntR.")  # A pickle.
    (work / "planning.py").write_bytes(f"# é\n{right}".encode("latin-1"))
    (work / "scratch.py").write_text("print(1)")
    (work.parent / "submission_metadata.json").touch()  # Empty, as `otter grade` leaves it.
    on_gradescope(
        "cd /autograder; ./run_autograder; cp results/results.json submission/* /shared -r"
    )
    results = json.loads((tmp_path / "results.json").read_text())
    assert sum(test["score"] for test in results["tests"]) == 100
    assert (tmp_path / "scratch.py").exists()  # `otter grade` fetches the student's files.
    assert not (tmp_path / "canary").exists()
