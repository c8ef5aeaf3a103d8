import pytest

from autograder.classroom.intake.download import open_download
from autograder.errors import InputError
from autograder.judge.submission.unpack import read_nodes
from tests.classroom.downloads import save

METADATA = b"submission_7:\n  :submitters:\n  - :name: Ada Quill\n    :sid: 0042\n"
DOWNLOADS = [
    ("Canvas", "501", {"quillada_LATE_501_90001_planning.py": b"x"}),
    ("Canvas", "anon_x7Kq2", {"LATE_anon_x7Kq2_90001_planning.py": b"x"}),
    ("Canvas", "502", {"team_12_502_90002_planning.py": b"x"}),
    ("Canvas", "502", {"team_101_LATE_502_90002_planning.py": b"x"}),
    ("Canvas", "502", {"section_2_team_07_502_90002_planning.py": b"x"}),
    ("Brightspace", "601", {"601-77 - Ada Quill- Mar 4, 2031 105 PM - planning.py": b"x"}),
    ("Moodle", "31", {"Ada Quill_31_assignsubmission_file/planning.py": b"x"}),
    ("Moodle", "31", {". Ada_31_assignsubmission_file_/planning.py": b"x"}),
    ("Moodle", "31", {"Ada Quill_31_assignsubmission_file_planning.py": b"x"}),
    ("Blackboard", "aquill", {"Planning_aquill_poging_2031-03-04-05-06-07_planning.py": b"x"}),
    ("Brightspace", "601", {"601-77 - Ada Quill - Mar 4, 2031 105 PM/planning.py": b"x"}),
    ("Brightspace", "601", {"601-77 - Ada Quill - 4 mars 2031 1305 - planning.py": b"x"}),
    ("Gradescope", "0042", {"submission_7/planning.py": b"x", "submission_metadata.yml": METADATA}),
]


def read(path):
    with open_download(path, "planning") as download:
        work = {each.id: read_nodes(each.attempts[-1].nodes) for each in download.submissions}
        return download.lms.name, work, download.strays


@pytest.mark.parametrize("wrapper", ["", "export/", "HW 3/export/"])
@pytest.mark.parametrize("name", ["class", "class.zip"])
@pytest.mark.parametrize(("lms", "id", "files"), DOWNLOADS)
def test_recognises_each_lms_beside_a_stray(tmp_path, lms, id, files, name, wrapper):
    files = {wrapper + path: content for path, content in (files | {"stub.py": b""}).items()}
    assert read(save(tmp_path / name, files)) == (lms, {id: {"planning.py": b"x"}}, ["stub.py"])


@pytest.mark.parametrize(
    ("paths", "ids"),
    [
        (["a.quill.py", "bo/src/hw.py", "cy.py.txt", "di.pdf"], ["a.quill", "bo", "cy", "di"]),
        (["hw3/ada.py", "hw3/bo.ipynb", "__MACOSX/hw3/._ada.py"], ["ada", "bo"]),
        (["ada/planning.py", "ada/helper.py", "ada/environments/a.py"], ["ada"]),
        (["ada/src/planning.py"], ["ada"]),
        (["hw-submissions/hw-ada/planning.py", "hw-submissions/hw-ada/.git/HEAD"], ["hw-ada"]),
        (["w/planning.py", "w/ada/planning.py", "w/bo/planning.py"], ["ada", "bo", "planning"]),
        (["ada.py", "bo.py", "cy_501_90001_a.py"], ["ada", "bo", "cy_501_90001_a"]),
        (["ada/ada_501_90001_a.py", "bo/a.py"], ["ada", "bo"]),
        (["hw_3_2_ada.py", "hw_3_2_bo.py"], ["hw_3_2_ada", "hw_3_2_bo"]),
    ],
)
def test_plain_ids(tmp_path, paths, ids):
    lms, work, strays = read(save(tmp_path / "class.zip", dict.fromkeys(paths, b"x")))
    assert (lms, list(work), strays) == ("plain", ids, [])


def test_an_import_is_found_after_megabytes_of_pictures(tmp_path):
    picture = b'"image/png": "%s",\n' % (b"A" * 2_000_000)
    files = {"planning.ipynb": picture * 3 + b'"import helpers"', "helpers.py": b""}
    assert list(read(save(tmp_path / "ada", files))[1]) == ["ada"]


def test_gradescope_reads_values_that_refer_back_to_a_dropped_history(tmp_path):
    history = b"submission_6:\n  :history:\n  - :submitters: &1\n    - :sid: 0042\n"
    metadata = history + b"submission_7:\n  :submitters: *1\n"
    files = {"submission_7/planning.py": b"x", "submission_metadata.yml": metadata}
    assert read(save(tmp_path / "class", files))[1]["0042"] == {"planning.py": b"x"}


def test_a_single_file_is_a_student(tmp_path):
    assert read(save(tmp_path / "ada.py", b"x")) == ("plain", {"ada": {"ada.py": b"x"}}, [])


def test_canvas_gives_resubmitted_helpers_their_names_back(tmp_path):
    names = ["ada_5_901_planning-2.py", "ada_5_902_helpers-1.py"]
    _, work, _ = read(save(tmp_path / "class", dict.fromkeys(names, b"x")))
    assert sorted(work["5"]) == ["helpers.py", "planning.py"]


def test_blackboard_without_receipts_keeps_underscores_in_user_names(tmp_path):
    names = [f"HW_3_{user}_attempt_2031-03-04-05-06-07_a.py" for user in ("a_quill", "bng")]
    _, work, _ = read(save(tmp_path / "class", dict.fromkeys(names, b"x")))
    assert list(work) == ["a_quill", "bng"]


@pytest.mark.parametrize(
    "names",
    [
        ["6-7 - Ada - 4 mars 2031 1305/a.py", "6-7 - Ada - 10 mars 2031 0900/a.py"],
        ["6-7 - Ada - Mar 4, 2031 105 PM/a.py", "6-8 - Ada - Mar 5, 2031 105 PM/a.py"],
    ],
)
def test_attempts_that_cannot_be_ordered_need_a_human(tmp_path, names):
    with open_download(save(tmp_path / "c", dict.fromkeys(names, b"x")), "planning") as download:
        assert "Choose an `attempt`" in download.submissions[0].review_reason


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("class.zip", b"<html>Please log in", "download it again"),
        ("class", {".DS_Store": b""}, "holds no submissions"),
        ("class.tar.gz", b"", "Unpack it"),
        ("class", {"submission_7/a.py": b"", "submission_metadata.yml": b"a: ["}, "Export it"),
    ],
)
def test_an_unusable_download_is_bad_input(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(save(tmp_path / name, content))
