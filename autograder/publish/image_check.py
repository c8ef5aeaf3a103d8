"""The last step of `setup.sh`: grades the reference just as a student's work will be graded."""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from autograder.judge.suite.model import Suite, total
from autograder.publish.before_otter import PACKAGE, SUITE, empty
from autograder.sandbox.linux import SHARED_FOLDERS


def main(root: Path) -> None:
    suite = Suite.load(root / "source" / "files" / PACKAGE / SUITE)
    with ExitStack() as undo:
        # The image must keep no marks: Gradescope could take them for a student's.
        for folder in (root / "submission", root / "results"):
            if not folder.exists():
                folder.mkdir()
                undo.callback(shutil.rmtree, folder)
            undo.callback(empty, folder)
        undo.callback((root / "submission_metadata.json").unlink, missing_ok=True)
        # The sandbox may close these, and apt needs them for the rest of the build.
        for folder in filter(Path.is_dir, map(Path, SHARED_FOLDERS)):
            undo.callback(folder.chmod, folder.stat().st_mode)
        work = root / "submission" / f"{suite.module}.py"
        work.write_text(suite.staff[suite.reference], encoding="utf-8")
        if subprocess.run(["bash", root / "source" / "run_autograder"], cwd=root).returncode:
            sys.exit("This image is broken: the grader stopped with the error above.")
        results = json.loads((root / "results" / "results.json").read_bytes())
    score = total(test.get("score", 0) for test in results["tests"])
    outcome = f"the reference scored {score:g} of {suite.max_score:g}"
    if results["extra_data"]["status"] != "graded" or score != suite.max_score:
        sys.exit(f"This image is broken: {outcome}. The reason is above.")
    print(f"This image works: {outcome}.")


if __name__ == "__main__":
    main(Path("/autograder"))
