"""A throwaway copy of this machine: private mount and process namespaces over an overlay.

Whatever runs inside, root included, changes only memory and the one folder that is shared.
"""

import errno
import os
import subprocess
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
ENTER = r"""
stage=$1 shared=$2 script=$3; shift 3
mount -t tmpfs none "$stage"
for layer in "$@"; do
  changes=$(mktemp -d -p "$stage") && mkdir -p "$changes"/{upper,work} "$stage/root$layer"
  mount -t overlay -o "lowerdir=$layer,upperdir=$changes/upper,workdir=$changes/work" none \
    "$stage/root$layer"
done
cd "$stage/root"
mount -t proc none proc
mount -t tmpfs -o mode=755 none dev
for name in null zero random urandom; do touch dev/$name; mount -B /dev/$name dev/$name; done
ln -s /proc/self/fd dev/fd
mkdir -m 1777 dev/shm
mkdir -p shared && mount -B "$shared" shared
# Not exec: this shell stays as the first process, which reaps orphans.
THROWAWAY_CONTAINER=1 TMPDIR=/tmp chroot . bash -ec "$script"; exit
"""
WITHOUT_LANDLOCK = f"{sys.executable} {__file__}"


def in_container(script, shared):
    """Runs a shell script as root, with the folder `shared` at /shared."""
    needed = ("/", ROOT, sys.prefix, sys.base_prefix)
    layers = sorted({_mount_point(Path(path).resolve()) for path in needed})
    with tempfile.TemporaryDirectory() as stage:
        command = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "bash", "-ec", ENTER]
        return subprocess.run(
            [*command, "enter", stage, shared, script, *layers],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )


def _mount_point(path):
    return next(folder for folder in (path, *path.parents) if folder.is_mount())


@cache
def available():
    with tempfile.TemporaryDirectory() as shared:
        return sys.platform == "linux" and in_container("true", shared).returncode == 0


def lay_out_gradescope(archive, root):
    """What Gradescope does with an uploaded zip before it runs `setup.sh`."""
    zipfile.ZipFile(archive).extractall(root / "source")
    (root / "run_autograder").write_bytes((root / "source/run_autograder").read_bytes())
    (root / "run_autograder").chmod(0o755)


if __name__ == "__main__":  # Runs a command as a kernel without Landlock would.
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()
    os.execvp(sys.argv[1], sys.argv[1:])
