#!/bin/sh
# Adds this bundle, where it lies, to your menu and your PATH, and has it open .jigsaw files. --remove undoes it.
set -eu
bundle=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
command=$HOME/.local/bin/jigsawstudio
entry=$data/applications/jigsawstudio.desktop
type=$data/mime/packages/jigsawstudio.xml
icon=$data/icons/hicolor/scalable/apps/jigsawstudio.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$command" "$entry" "$type" "$icon"
else
    mkdir -p "${command%/*}" "${entry%/*}" "${type%/*}" "${icon%/*}"
    ln -sf "$bundle/jigsawstudio" "$command"
    cp "$bundle/jigsawstudio.xml" "$type"
    cp "$bundle/jigsawstudio.svg" "$icon"
    # A menu does not always have ~/.local/bin on its PATH.
    { grep -v '^Exec=' "$bundle/jigsawstudio.desktop"; printf 'Exec="%s" %%f\n' "$command"; } >"$entry"
fi
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
