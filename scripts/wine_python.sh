#!/usr/bin/env bash
# Runs Windows's Python under Wine, with these arguments. The first run builds it in
# .wine_cache/, with only what a student would install.
# It needs an x86-64 Linux with `wine` and `micromamba` on the path.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=$root/.wine_cache

for program in wine micromamba; do
  if ! command -v $program >/dev/null; then
    echo "This needs $program on the path. Install it, and run again." >&2
    exit 2
  fi
done

export WINEPREFIX=$home/prefix WINEDEBUG=-all
export WINEPATH="Z:$home/python;Z:$home/python/Library/bin"
# Wine's own C runtime lacks functions that NumPy calls. The rest would wait for a click.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winedbg.exe="

python() {  # Through pipes, since Python can't use a Unix file or terminal as its console.
  true | wine "$home/python/python.exe" "$@" 2>&1 | cat
}

if [ ! -e "$home/installed" ]; then
  rm -rf "$home"
  micromamba create --yes --quiet --prefix "$home/python" --platform win-64 --channel conda-forge python=3.12
  rm -rf "$home/python/lib"  # A Unix layout, which would hide Lib from Wine.
  # These two crash Wine 8, and Python has a way round each.
  rm "$home/python/DLLs/_wmi.pyd"
  echo "import _winapi; vars(_winapi).pop('CopyFile2', None)" > "$home/python/Lib/site-packages/wine.pth"
  python -m ensurepip >/dev/null
  python -m pip install --quiet --no-warn-script-location numpy ipython pytest
  touch "$home/installed"
fi
python "$@"
