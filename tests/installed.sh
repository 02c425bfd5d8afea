#!/usr/bin/env bash
# Installs xigua in a new environment, and runs the demo and the web app from outside the checkout.
# Usage: installed.sh VENV_BIN [wheel | git | conda]. `git` and `conda` install the committed HEAD.
set -euo pipefail
unset PYTHONDONTWRITEBYTECODE  # each test would compile pandas again
bin=$(cd "$1" && pwd)
method=${2:-wheel}
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

case $method in
  wheel)
    "$bin/uv" build -q --wheel --python "$bin/python" --out-dir "$work"
    "$bin/uv" venv -q --python "$bin/python" "$work/env"
    "$bin/uv" pip install -q --python "$work/env/bin/python" "$work"/*.whl pytest
    ;;
  git)
    "$bin/python" -m venv "$work/env"
    "$work/env/bin/pip" install -q --no-compile "git+file://$checkout@$(git rev-parse HEAD)"
    ;;
  conda)
    git archive --prefix=clone/ HEAD | tar -x -C "$work"
    (cd "$work/clone" && "${CONDA:-micromamba}" env create -q -y -p "$work/env" -f environment.yml)
    rm -rf "$work/clone"
    ;;
  *)
    echo "Unknown method: $method. Expected wheel, git or conda." >&2
    exit 2
    ;;
esac

git ls-files -z autograder helpers course > "$work/tracked-files"
cp -r tests "$work/tests"
cd "$work"
if [[ $method == wheel ]]; then
  printf '[pytest]\npythonpath = tests\nmarkers = xdist_group\n' > pytest.ini
  XIGUA_NO_FORK_SERVER=1 env/bin/pytest -q tests/grading/test_confinement.py
fi
env/bin/xigua --version
env/bin/xigua demo 01-entropy
env/bin/python tests/verify_installation.py tracked-files xigua-demo
