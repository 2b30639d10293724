#!/bin/bash
# Builds the package and the benchmark's C side, fetches the peer, and passes its arguments to run.py.
set -euo pipefail
caller_folder=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

# conda-forge has no one Python for both peers, and only trimesh 4 can use its Embree binding.
if [[ " $* " == *[\ =]trimesh\ * ]]; then
    peer_root=$PWD/build/tools/trimesh packages=(python=3.12 trimesh=4 pyembree rtree scipy)
else
    peer_root=$PWD/build/tools/open3d packages=(python=3.13 trimesh open3d)
fi
[[ -x $peer_root/bin/python ]] ||
    from_conda_forge "$peer_root" "${packages[@]}" pillow pip scikit-build-core

out=$PWD/build/python-benchmark
"$peer_root/bin/python" -m pip install --quiet --no-build-isolation --no-index --no-deps \
    --force-reinstall --root-user-action=ignore --config-settings=build-dir="$out" .
cmake --build "$out" --target scaphe_python_baseline >/dev/null

script=$PWD/python/benchmark/run.py
cd "$caller_folder"
"$peer_root/bin/python" "$script" --baseline "$out/python/baseline.so" "$@"
