# Sourced by the other scripts: makes or reuses .venv, and puts it first on PATH.
# PYTHON chooses the interpreter of a new environment, and MS_COMPAT_VENV its folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${MS_COMPAT_VENV:-$root/.venv}

use_environment() {
  local extra=$1 stamp wanted
  stamp=$venv/.installed-$extra
  wanted=$({ echo "$root"; cat "$root/setup.cfg" "$root/scripts/constraints.txt"; } | cksum)
  [ -x "$venv/bin/pip" ] || "${PYTHON:-python3}" -m venv "$venv"
  if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
    echo "Installing ms-compat[$extra] into $venv" >&2
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --constraint scripts/constraints.txt --editable ".[$extra]")
    echo "$wanted" >"$stamp"
  fi
  PATH=$venv/bin:$PATH
}
