# Sourced by `play` and `test`: installs what is missing and defines `hatch`.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
gl_packages=(libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri libx11-6 libxext6)
test_packages=(xvfb xdotool x11-xkb-utils locales)

need_system_packages() {
    [ "$(uname -s)" = Linux ] || return 0
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "railsim needs your distribution's equivalents of: $*" >&2
        return 0
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        case $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) in
            *"ok installed"*) ;;
            *) missing+=("$package") ;;
        esac
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update although the others may serve all we need.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" ||
        echo "Could not install them. Run: sudo apt-get install ${missing[*]}" >&2
}

find_python() {
    local candidate
    for candidate in ${PYTHON:+"$PYTHON"} python3 python3.13 python3.12 python3.11 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return 0
        fi
    done
    echo "railsim needs Python 3.11 or newer. Install it, or name it in \$PYTHON." >&2
    return 1
}

hatch() {
    if [ ! -x "$root/.hatch/bin/hatch" ]; then
        local python
        python=$(find_python)
        # Debian ships the venv module's installer as a package of its own.
        "$python" -c 'import ensurepip' 2>/dev/null || need_system_packages python3-venv
        echo "Setting up in $root/.hatch and $root/.venv (first start only)" >&2
        "$python" -m venv "$root/.hatch"
        "$root/.hatch/bin/python" -m pip install --quiet --disable-pip-version-check 'hatch>=1.16'
    fi
    cd "$root"
    # Without byte code from the installer, a read-only Python needs two seconds more to start.
    export UV_COMPILE_BYTECODE=1
    exec "$root/.hatch/bin/hatch" "$@"
}
