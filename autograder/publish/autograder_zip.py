"""The files of `autograder.zip`, made by `otter generate`."""

import json
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

from autograder.errors import GraderFault
from autograder.judge.suite.model import Suite
from autograder.publish.before_otter import PACKAGE, PLUGIN, SUITE
from autograder.publish.gradescope_results import test_name
from autograder.publish.student_zip import engine_files

CONFIG = {
    "plugins": [PLUGIN],
    "show_hidden": True,
    "force_public_test_summary": False,
    "print_summary": False,
}
REQUIREMENTS = f"""otter-grader[grading]=={version("otter-grader")}
numpy>=1.26,<3
ipython>=8
py-landlock>=0.1.1,<0.2
pyseccomp>=0.1.2,<0.2
"""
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
    support = engine_files("judge", "fixes", "sandbox", "classroom", "publish")
    inputs = {f"{PACKAGE}/{name}": content for name, content in support.items()}
    texts = {f"{PACKAGE}/{SUITE}": suite.dumps(), "otter_config.json": json.dumps(CONFIG)}
    texts["requirements.txt"] = REQUIREMENTS + "".join(f"{each}\n" for each in suite.packages)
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
        command = [sys.executable, "-m", "otter", "generate", "--overwrite-requirements", PACKAGE]
        otter = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if otter.returncode:
            raise GraderFault(f"`otter generate` failed:\n{otter.stderr[-2000:]}")
        with zipfile.ZipFile(Path(folder, "autograder.zip")) as archive:
            files = {name: archive.read(name) for name in sorted(archive.namelist())}
    return files | {
        "run_otter.py": LAUNCH.encode() + files["run_otter.py"],
        "setup.sh": _setup_script(files["setup.sh"].decode()).encode(),
        "environment.yml": files["environment.yml"].replace(b"  - jupyter_server\n", b""),
    }


def _setup_script(otters: str) -> str:
    """Of Otter's script we keep Miniforge and the environment, and no compiler or browser."""
    kept = otters[otters.index("# install mamba") : otters.index("mamba install")]
    template = Path(__file__).with_name("setup.sh.txt").read_text("utf-8")
    return template.format(otters_environment=kept.strip(), package=PACKAGE)
