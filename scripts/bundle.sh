#!/usr/bin/env bash
# Makes build/bundle, a folder whose report.sh tests and times the GL methods on another machine.
# Run it through ./dev, which builds first:  ./dev bundle [VIEWS.tsv [NAME...]]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build
bundle=$build/bundle
most_bytes=60000000

fail() {
    echo "bundle: $*" >&2
    exit 1
}

# add_needs FOLDER FILE...: the libraries that the files link, but for the system's own runtimes.
add_needs() {
    ldd "${@:2}" | awk '$2 == "=>" { print $3 }' | sort -u |
        grep -Ev '/lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so' | xargs -r cp -L -t "$1" || true
}

# add_loaded FOLDER NAME: a library that is loaded at run time, and what it needs.
add_loaded() {
    local path
    path=$(PATH=$PATH:/sbin ldconfig -p | awk -v name="^$2" '$1 ~ name && !found++ { print $NF }')
    [[ $path ]] || fail "this machine has no $2"
    cp -L "$path" "$1"
    add_needs "$1" "$path"
}

# Prints the model's path within the bundle's scenes. Textures are left behind.
add_model() {
    [[ -f $1 ]] || fail "there is no file $1"
    local source folder
    source=$(dirname "$(realpath "$1")")
    folder=$(basename "$source")-$(cksum <<<"$source" | cut -d ' ' -f 1)
    mkdir -p "$bundle/scenes/$folder"
    cp -L "$1" "$bundle/scenes/$folder/"
    if [[ ${1,,} == *.gltf ]]; then
        find "$source" -maxdepth 1 -iname '*.bin' -exec cp -L -t "$bundle/scenes/$folder" {} +
    fi
    if [[ ! ${1,,} =~ \.(obj|ply|stl|glb|gltf)$ ]] || grep -q KHR_draco_mesh_compression "$1"; then
        add_loaded "$bundle/lib" 'libassimp.so.[0-9]'
    fi
    echo "$folder/$(basename "$1")"
}

# add_views TABLE [NAME...]
add_views() {
    local name models rest model paths list home chosen=" ${*:2} "
    [[ -f $1 ]] || fail "there is no table $1"
    home=$(dirname "$1")
    while IFS=$'\t' read -r name models rest || [[ $name ]]; do
        [[ $rest && $name != \#* && $models != models ]] || continue
        (($# == 1)) || [[ $chosen == *" $name "* ]] || continue
        IFS=, read -ra paths <<<"$models"
        list=
        for model in "${paths[@]}"; do
            [[ $model == /* ]] || model=$home/$model
            list+=,$(add_model "$model")
        done
        printf '%s\t%s\t%s\n' "$name" "${list#,}" "$rest"
    done <"$1" >"$bundle/scenes/views.tsv"
    for name in "${@:2}"; do
        cut -f 1 "$bundle/scenes/views.tsv" | grep -Fx -- "$name" >/dev/null ||
            fail "$1 has no view $name"
    done
}

rm -rf "$bundle"
trap 'rm -rf "$bundle"' EXIT
mkdir -p "$bundle"/{bin,lib,loaders,scenes}
install -s -t "$bundle/bin" "$build/scaphe-bench-gl" "$build"/tests/test_gl_*
install "$root/scripts/gpu_report.sh" "$bundle/report.sh"
cp "$root/LICENSE" "$bundle"
add_needs "$bundle/lib" "$bundle"/bin/*
add_loaded "$bundle/loaders" libEGL.so.1
add_loaded "$bundle/loaders" libOpenGL.so.0
if (($#)); then
    add_views "$@"
    tar -C "$bundle" -czf "$bundle/scenes.tar.gz" scenes
fi
rm -r "$bundle/scenes"

bytes=$(du -sb "$bundle" | cut -f 1)
((bytes < most_bytes)) ||
    fail "it would be $((bytes / 1000000)) MB, not under 60; name fewer views after the table"
trap - EXIT
echo "Made $bundle ($((bytes / 1000000)) MB). Copy it anywhere, and run report.sh there."
