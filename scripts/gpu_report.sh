#!/usr/bin/env bash
# Runs Scaphe's GL tests on this machine's driver, and measures each method and raster mode.
#   report.sh [FOLDER [OPTION...]]
# Results go into FOLDER (default: ./scaphe-report). The options are scaphe-bench-gl's.
set -uo pipefail

if [[ ${1-} == -* ]]; then
    sed -n '2,4s/^# //p' "$0"
    exit 2
fi
bundle=$(cd "$(dirname "$0")" && pwd)
out=${1:-scaphe-report}
options=("${@:2}")
mkdir -p "$out" || exit

libraries=$bundle/lib
if [[ $(PATH=$PATH:/sbin ldconfig -p) != *libOpenGL.so.0* ]] ||
    [[ $(PATH=$PATH:/sbin ldconfig -p) != *libEGL.so.1* ]]; then
    libraries+=:$bundle/loaders
fi
export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# Containers often have NVIDIA's driver where the EGL loader does not look.
nvidia_vendors=/usr/local/nvidia/share/glvnd/egl_vendor.d
if [[ -d $nvidia_vendors && ! ${__EGL_VENDOR_LIBRARY_DIRS-} ]]; then
    usual_vendors=/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d
    export __EGL_VENDOR_LIBRARY_DIRS=$nvidia_vendors:$usual_vendors
fi

views=()
if [[ -f $bundle/scenes.tar.gz ]]; then
    unpacked=$(mktemp -d) || exit
    trap 'rm -rf "$unpacked"' EXIT
    tar -C "$unpacked" -xzf "$bundle/scenes.tar.gz" || exit
    views=("$unpacked/scenes/views.tsv")
fi

# measure NAME [ARGUMENT...]
measure() {
    echo
    "$bundle/bin/scaphe-bench-gl" "${@:2}" "${options[@]}" --json "$out/$1.json" || failed+=("$1")
}

report() {
    local test log failed=()
    measure times "${views[@]}"
    measure masks "${views[@]}" --masks
    measure penumbra --penumbra
    echo
    for test in "$bundle"/bin/test_gl_*; do
        if log=$("$test" 2>&1); then
            echo "${test##*/}: passed"
        else
            echo "$log"
            failed+=("${test##*/}")
        fi
    done
    echo "Failed: ${failed[*]:-nothing}"
    ((${#failed[@]} == 0))
}

report 2>&1 | tee "$out/report.txt"
