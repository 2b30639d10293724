#!/bin/bash
# Uses each kind of package outside the checkout. `./dev check-install` runs it. The checks that go
# through git see only what is committed.
#
#     check.sh BUILD_FOLDER PYTHON_ROOT [CHECK...]
set -euo pipefail
source=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath "$1")
python_bin=$(realpath "$2")/bin
shift 2
(($#)) || set -- tree tarball deb fetch wheel pip

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$source/tests/install" "$scratch/host"

fail() {
    echo "check-install: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || {
        cat "$scratch/log" >&2
        fail "failed: $*"
    }
}

use_command() {
    local scaphe=$1/bin/scaphe
    quietly "$scaphe" render --size 160x90 -o demo.png
    [[ $(file demo.png) == *"PNG image data, 160 x 90"* ]] || fail "the demo made no picture"
    printf 'v -1 1 -1\nv 2 1 -1\nv -1 1 2\nf 1 2 3\n' >roof.obj
    printf '0,0,0\n5,0,0\n' >points.csv
    quietly "$scaphe" query roof.obj --points points.csv --sun 0,1,0 -o lit.csv
    [[ $(tr -d '\r\n' <lit.csv) == 01 ]] || fail "query gave $(<lit.csv)"

    man --warnings --local-file "$1"/share/man/man1/scaphe.1* >page.txt 2>warnings.txt
    [[ ! -s warnings.txt ]] || fail "the man page has faults: $(<warnings.txt)"
    local word
    for word in 'SCAPHE RENDER' 'SCAPHE SUN' '--points FILE' 'EXIT STATUS'; do
        grep -qe "$word" page.txt || fail "the man page lacks $word"
    done
}

# expect_exports LIBRARY_WITHOUT_ENDING HEADER...
expect_exports() {
    local declared
    declared=$(cat "${@:2}" | tr '\n' ' ' | grep -o 'SCAPHE_API [a-z][^(]*(' |
        grep -o 'scaphe_[a-z0-9_]*($' | tr -d '(' | sort)
    diff <(echo "$declared") <(nm -Dj --defined-only "$1.so" | sort) || fail "$1.so's names differ"
    diff <(echo "$declared") <(nm -gj --defined-only "$1.a" | sort) || fail "$1.a's names differ"
}

use_pkg_config() {
    local lib=$1 flags compiler
    read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs scaphe scaphe-gl)
    for compiler in 'gcc -std=c99' 'clang -std=c17' 'c++ -x c++ -std=c++11'; do
        # shellcheck disable=SC2086
        quietly $compiler -Wall -Wextra -Wpedantic -Werror -include scaphe/scaphe_gl.h \
            "$scratch/host/host.c" "${flags[@]}" -o host
        LD_LIBRARY_PATH=$lib quietly ./host
    done
    read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --static --cflags --libs scaphe)
    quietly cc -static "$scratch/host/host.c" "${flags[@]}" -o host
    quietly ./host
}

# build_host CMAKE_OPTION...
build_host() {
    quietly cmake -S "$scratch/host" -B host-build -G Ninja "$@"
    quietly cmake --build host-build
    quietly ctest --test-dir host-build --output-on-failure --no-tests=error
}

use_prefix() {
    local prefix=$1 lib
    lib=$(dirname "$(find "$prefix" -name libscaphe.a)")
    ! grep -rlIF -e "$source" -e "$build" "$prefix" || fail "installed files name the checkout"
    use_command "$prefix"
    expect_exports "$lib/libscaphe" "$prefix"/include/scaphe/scaphe{,_sun}.h
    expect_exports "$lib/libscaphe_gl" "$prefix/include/scaphe/scaphe_gl.h"
    use_pkg_config "$lib"
    build_host -DCMAKE_PREFIX_PATH="$prefix"
}

check_tree() {
    quietly cmake --install "$build" --prefix "$PWD/installed"
    mv installed moved
    use_prefix "$PWD/moved"
}

check_tarball() {
    tar xf "$build"/packages/scaphe-*.tar.gz
    use_prefix "$(echo "$PWD"/scaphe-*)"
}

# Unpacked rather than installed, so that the check leaves the system as it is.
check_deb() {
    local deb=("$build"/packages/scaphe_*.deb) depends
    quietly apt-get install --simulate "${deb[0]}"
    depends=$(dpkg-deb --field "${deb[0]}" Depends)
    for package in libc6 libassimp libegl1 libepoxy libpng; do
        [[ $depends == *$package* ]] || fail "the .deb does not depend on $package"
    done
    dpkg-deb --extract "${deb[0]}" root
    use_prefix "$PWD/root/usr"
}

# Asking for pkg-config, a C++ compiler or any library's folder would fail here.
check_fetch() {
    CXX=false build_host -DSCAPHE_GIT_URL="file://$source" \
        -DSCAPHE_GIT_TAG="$(git -C "$source" rev-parse HEAD)" -DCMAKE_C_COMPILER=clang \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_FIND_ROOT_PATH="$PWD/nothing" \
        -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY
}

pip_run() {
    quietly "$python_bin/pip" "$1" --no-build-isolation --no-index --no-deps "${@:2}"
}

# use_python WHAT_TO_INSTALL
use_python() {
    pip_run install --target site "$1"
    (cd "$source" && cp --parents python/tests/test_guide.py README.md docs/python.md "$OLDPWD")
    export PYTHONPATH=$PWD/site
    [[ $("$python_bin/python" -c 'import scaphe; print(scaphe.__file__)') == "$PWD"/site/* ]] ||
        fail "Python found another copy of the package"
    quietly "$python_bin/pytest" python/tests/test_guide.py
}

check_wheel() {
    pip_run wheel --wheel-dir wheels "$source"
    use_python "$(echo wheels/scaphe-*.whl)"
}

check_pip() {
    use_python "git+file://$source"
}

for check; do
    declare -F "check_$check" >/dev/null || fail "there is no check '$check'"
    mkdir "$scratch/$check"
    (
        cd "$scratch/$check"
        "check_$check"
    )
    echo "Passed: $check"
done
