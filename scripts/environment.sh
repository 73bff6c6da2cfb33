# Sourced by the other scripts: enters the checkout, and makes or updates .venv from the pinned versions.

cd "$(dirname "${BASH_SOURCE[0]}")/.."

if ! [ -x .venv/bin/python ] || ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
    # The first of these whose minor version lies between the two bounds.
    find_python() {
        for candidate in "${@:3}"; do
            "$candidate" -c "import sys; sys.exit(not (3, $1) <= sys.version_info[:2] <= (3, $2))" 2>/dev/null &&
                echo "$candidate" && return
        done
        return 1
    }
    # The pins have wheels for 3.11 to 3.13.
    if ! python=$(find_python 11 99 ${PYTHON:+"$PYTHON"} || find_python 11 13 python3 python3.1{3,2,1} python); then
        if ! python=$(find_python 11 99 python3 python); then
            echo "datascape needs Python 3.11 to 3.13; set PYTHON to its path" >&2
            exit 2
        fi
        echo "warning: found no Python 3.11 to 3.13; with $("$python" -V), pip needs a C compiler for some pins" >&2
    fi
    "$python" -m venv .venv
fi

# Calls pip with the other arguments, unless the first, a file, and the checkout's place are as they were last time.
install_if_changed() {
    local stamp=".venv/$(basename "$1").installed"
    local wanted
    wanted=$({ pwd; cat "$1"; } | cksum)
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing $1 into .venv" >&2
        .venv/bin/python -m pip install --quiet --no-deps --no-compile "${@:2}" >&2
        [ "$1" = pyproject.toml ] || compile .venv/lib
        echo "$wanted" >"$stamp"
    fi
}

# Where Python may keep no bytecode, every process would compile all that it imports. Some files are no valid Python.
compile() { [ -z "${PYTHONDONTWRITEBYTECODE-}" ] || .venv/bin/python -W ignore -m compileall -qq -j 0 -x /tests/ "$1" || true; }

install_pins() {
    install_if_changed "$1" --requirement "$1"
    install_if_changed pyproject.toml --editable .
    compile src
}

export VIRTUAL_ENV="$PWD/.venv" PATH="$PWD/.venv/bin:$PATH"
