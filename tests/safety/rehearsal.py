"""Rehearses the generated `setup.sh` and `run_autograder` in Gradescope's folder layout.

    python -m tests.safety.rehearsal dist/autograder.zip [CASE ...]

It needs root and micromamba, and takes about ten minutes. The zip must be the default homework's.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.safety.cases import CASES, RIGHT
from tests.safety.container import ROOT, WITHOUT_LANDLOCK, in_container, lay_out_gradescope
from tests.safety.surroundings import surroundings
from tests.support import notebook_of

AUTOGRADER = Path("/autograder")
# Stand-ins for the downloads that aren't ours. The zip's own environment is really built.
INSTALLER = r"""#!/bin/bash
mkdir -p /root/miniforge3/bin && cd /root/miniforge3/bin
cat > mamba <<'END'
#!/bin/bash
export MAMBA_ROOT_PREFIX=/root/miniforge3
case "$*" in
  "shell hook"*) echo export MAMBA_ROOT_PREFIX=$MAMBA_ROOT_PREFIX
                 micromamba "$@"; echo 'mamba() { micromamba "$@"; }' ;;
  *) MAMBA_ALWAYS_YES=true exec micromamba "$@" ;;
esac
END
chmod +x mamba
"""
SET_UP = """
cp -r /shared/autograder /autograder
mkdir /stand-ins && cd /stand-ins
ln -s /bin/true apt-get
printf '#!/bin/bash\\ncp /shared/installer "${@: -1}"' > wget && chmod +x wget
PATH=/stand-ins:$PATH bash /autograder/source/setup.sh > /shared/setup.log 2>&1 \
  || { tail -30 /shared/setup.log; exit 1; }
tail -1 /shared/setup.log | grep "This image works"
"""


def submit(source, file="planning.py"):
    """Inside the container: Gradescope's `results.json` for one submission."""
    for name in ("submission", "results"):
        shutil.rmtree(AUTOGRADER / name, ignore_errors=True)
        (AUTOGRADER / name).mkdir()
    (AUTOGRADER / "submission" / file).write_text(source)
    (AUTOGRADER / "submission_metadata.json").write_text("{}")
    done = subprocess.run(AUTOGRADER / "run_autograder", cwd=AUTOGRADER, capture_output=True)
    results = json.loads((AUTOGRADER / "results/results.json").read_text())
    status = results["extra_data"]["status"]
    assert (done.returncode, status) == (0, "graded"), (done.stdout + done.stderr).decode()
    return results


def try_a_notebook():
    """Its magic needs the image's IPython."""
    results = submit(notebook_of("%matplotlib inline\n" + RIGHT), "planning.ipynb")
    assert all(test["score"] == test["max_score"] for test in results["tests"])
    print("ok a notebook", flush=True)


def try_cases(names):
    answers = AUTOGRADER / "source/files/homework_grader/suite.json"
    for name in names or CASES:
        with surroundings(answers) as around:
            results = submit(CASES[name].text(around))
            rows = [
                (test["name"].split()[0], test["score"], test["output"].partition("\n")[2])
                for test in results["tests"]
            ]
            _file, *notes, _release = results["output"].split("\n")
            CASES[name].verify(rows, notes)
            around.assert_untouched()
        print("ok", name, flush=True)


def inside(code):
    """The shell command that runs `code` with this module's names."""
    return f'(cd {ROOT}; {sys.executable} -c "from tests.safety.rehearsal import *; {code}")'


def main(archive, *names):
    with tempfile.TemporaryDirectory() as shared:
        lay_out_gradescope(archive, Path(shared, "autograder"))
        Path(shared, "installer").write_text(INSTALLER)
        Path(shared, "cases").write_text(inside(f"try_a_notebook(); try_cases({names})"))
        Path(shared, "set_up").write_text(SET_UP)
        script = "bash -e /shared/set_up && bash /shared/cases"
        done = in_container(f"{WITHOUT_LANDLOCK} bash -c '{script}'", shared)
    print(done.stdout)
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
