# Sourced from the repository's root: enters .venv, with the dependency group $group installed.
# shellcheck shell=sh disable=SC2154
if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
    "${PYTHON:-python3}" -m venv --clear .venv
fi
export VIRTUAL_ENV="$PWD/.venv" PATH="$PWD/.venv/bin:$PATH"
# maturin refuses to choose between two active environments.
unset CONDA_PREFIX
# pip reads dependency groups from 25.1 on.
python -m pip install --quiet --disable-pip-version-check 'pip>=25.1'
python -m pip install --quiet --disable-pip-version-check --group "$group"
