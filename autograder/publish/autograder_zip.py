"""The files of `autograder.zip`, made by `otter generate`."""

import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from autograder.errors import GraderFault
from autograder.judge.suite.model import Suite
from autograder.publish.before_otter import PACKAGE, SUITE
from autograder.publish.gradescope_results import test_name
from autograder.publish.student_zip import engine_files

CONFIG = {
    "plugins": ["autograder.publish.otter_plugin.Judge"],
    "show_hidden": True,
    "force_public_test_summary": False,
    "print_summary": False,
}
REQUIREMENTS = "numpy>=1.26,<3\nipython>=8\npy-landlock>=0.1.1,<0.2\npyseccomp>=0.1.2,<0.2\n"
# The kernel that runs these is given the verdicts, and never the student's code.
TEST = """from otter.test_files import test_case

OK_FORMAT = False
name = {name!r}


@test_case(points={points!r}, hidden={hidden!r})
def row(VERDICTS):
    assert VERDICTS[name]
"""
# Otter has no option for a template, so this goes in front of its own script.
LAUNCH = f"""import sys
from pathlib import Path

source = Path(__file__).absolute().parent
sys.path.insert(0, str(source / "files" / {PACKAGE!r}))

from autograder.publish.before_otter import prepare

prepare(source.parent)

"""


def autograder_files(suite: Suite) -> dict[str, bytes]:
    support = engine_files("judge", "sandbox", "classroom", "publish")
    inputs = {f"{PACKAGE}/{name}": content for name, content in support.items()}
    texts = {f"{PACKAGE}/{SUITE}": suite.dumps(), "otter_config.json": json.dumps(CONFIG)}
    texts["requirements.txt"] = REQUIREMENTS
    rows = [(task, row) for task in suite.tasks for row in task.rows]
    for number, (task, row) in enumerate(rows, 1):
        name = test_name(task.question, row.name)
        texts[f"tests/{number:03}.py"] = TEST.format(
            name=name, points=row.points, hidden=row.hidden
        )
    inputs |= {name: text.encode() for name, text in texts.items()}
    with tempfile.TemporaryDirectory(prefix="homework-") as folder:
        for name, content in inputs.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        command = [sys.executable, "-m", "otter", "generate", PACKAGE]
        otter = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if otter.returncode:
            raise GraderFault(f"`otter generate` failed:\n{otter.stderr[-2000:]}")
        with zipfile.ZipFile(Path(folder, "autograder.zip")) as archive:
            files = {name: archive.read(name) for name in sorted(archive.namelist())}
    return files | {"run_otter.py": LAUNCH.encode() + files["run_otter.py"]}
