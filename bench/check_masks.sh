#!/bin/bash
# Renders the mask of each view in a table, and checks them all against Embree's.
#
#     [MODELS=DIR] [ONLY=NAME,...] bench/check_masks.sh VIEWS.tsv [RENDER_OPTION...]
#
# The pictures and masks stay in build/masks.
set -euo pipefail
table=${1:?"give a table of views"}
shift
build=${BUILD:-$(dirname "${BASH_SOURCE[0]}")/../build}
models=${MODELS:-$(dirname "$table")}
mkdir -p "$build/masks"

names=
while IFS=$'\t\r' read -r name files eye target fov kind light; do
    [[ -n $name && $name != name && $name != \#* && ,${ONLY:-$name}, == *,"$name",* ]] || continue
    IFS=, read -ra paths <<<"$files"
    for i in "${!paths[@]}"; do
        [[ ${paths[i]} == /* ]] || paths[i]=$models/${paths[i]}
    done
    [[ $kind == sun ]] || kind=point-light
    "$build/scaphe" render "${paths[@]}" --eye="$eye" --target="$target" --fov="$fov" \
        --"$kind=$light" --size=1920x1080 --no-floor --opaque \
        -o "$build/masks/$name-picture.png" --mask="$build/masks/$name.png" "$@"
    names+=$name,
done <"$table"
"$build/scaphe-bench" "$table" --models="$models" --only="${names%,}" --masks="$build/masks"
