#!/bin/sh
# Adds ROC Viewer, where it now lies, to your own applications menu.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
# The escapes that a quoted argument of a desktop entry needs.
program=$(printf '%s' "$here/rocviewer" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
mkdir -p "$menu"
{
  grep -v -e '^Exec=' -e '^Icon=' "$here/rocviewer.desktop"
  printf 'Exec="%s" %%f\nIcon=%s\n' "$program" "$here/rocviewer.svg"
} >"$menu/rocviewer.desktop"
echo "Added. To take it out again, delete $menu/rocviewer.desktop"
