# shellcheck shell=bash disable=SC2034
# What ./dev needs, and how it gets it. A need is DEBIAN_PACKAGE=TEST, where the test is the name of
# a program, pc:MODULE for pkg-config, lib:NAME for a shared library, or a path.

build_needs=(
    gcc=cc libc6-dev=/usr/include/stdio.h cmake=cmake ninja-build=ninja pkg-config=pkg-config
    libassimp-dev=pc:assimp libcglm-dev=pc:cglm libcmocka-dev=pc:cmocka libepoxy-dev=pc:epoxy
    libgl-dev=pc:gl libglfw3-dev=pc:glfw3 libgmp-dev=pc:gmp libjansson-dev=pc:jansson
    libjpeg-dev=pc:libjpeg libpng-dev=pc:libpng libsdl2-dev=pc:sdl2 libstb-dev=pc:stb
    libx11-dev=pc:x11
    libegl1=lib:libEGL.so.1 libegl-mesa0=lib:libEGL_mesa.so.0 tzdata=/usr/share/zoneinfo/UTC
    'libgl1-mesa-dri=/usr/lib*/{,*/}dri/swrast_dri.so'
)
window_needs=(xvfb=Xvfb xauth=xauth xdotool=xdotool)
clang_needs=(clang=clang 'libclang-rt-dev=/usr/lib*/clang/*/lib/*/libclang_rt.asan*')
lint_needs=(
    git=git clang-format=clang-format clang-tidy=clang-tidy glslang-tools=glslangValidator
    shellcheck=shellcheck
)
arm_needs=(
    gcc-aarch64-linux-gnu=aarch64-linux-gnu-gcc qemu-user=qemu-aarch64
    libc6-dev-arm64-cross=/usr/aarch64-linux-gnu/include/stdio.h
    libcmocka-dev:arm64=/usr/lib/aarch64-linux-gnu/libcmocka.so
    libgmp-dev:arm64=/usr/lib/aarch64-linux-gnu/libgmp.so
)
windows_needs=(gcc-mingw-w64-x86-64=x86_64-w64-mingw32-gcc)
package_needs=(dpkg-dev=dpkg-shlibdeps file=file)
install_check_needs=(
    git=git 'g++=c++' clang=clang man-db=man libegl-dev=pc:egl libopengl-dev=pc:opengl
)

embree_root=${embree_ROOT:-$PWD/build/tools/embree}
python_root=${SCAPHE_PYTHON_ROOT:-$PWD/build/tools/python}

fail() {
    echo "dev: $*" >&2
    exit 1
}

is_met() {
    case $1 in
    pc:*) pkg-config --exists "${1#pc:}" 2>/dev/null ;;
    lib:*) [[ $(PATH=$PATH:/sbin ldconfig -p) == *"${1#lib:} "* ]] ;;
    /*) [[ -n $(eval "ls -d $1 2>/dev/null") ]] ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

need() {
    local entry missing=()
    for entry; do
        is_met "${entry#*=}" || missing+=("${entry%%=*}")
    done
    ((${#missing[@]})) || return 0
    is_met apt-get || fail "please install these, or what your system calls them: ${missing[*]}"
    ((EUID == 0)) || is_met sudo || fail "please run as root: apt-get install ${missing[*]}"
    echo "Installing Debian packages: ${missing[*]}"
    if [[ ${missing[*]} == *:arm64* ]]; then
        as_root dpkg --add-architecture arm64
    fi
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" >/dev/null
}

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
    echo "Installing from conda-forge into $1: ${*:2}"
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

# Debian 12 has only Embree 3.
get_embree() {
    [[ -d $embree_root/include/embree4 || -d /usr/include/embree4 ]] && return
    if is_met micromamba; then
        from_conda_forge "$embree_root" 'embree=4'
    elif [[ $(apt-cache policy libembree-dev 2>/dev/null) == *"Candidate: 4."* ]]; then
        need libembree-dev=/usr/include/embree4
    else
        return 1
    fi
}

# Debian 12 has neither ruff nor scikit-build-core.
get_python() {
    [[ -x $python_root/bin/ruff ]] && return
    local packages=(numpy scikit-build-core pytest mypy ruff)
    if is_met micromamba; then
        from_conda_forge "$python_root" python=3.12 pip "${packages[@]}"
    else
        need 'python3-venv=/usr/lib*/python3*/ensurepip' 'python3-dev=/usr/include/python3*/Python.h'
        echo "Installing with pip into $python_root: ${packages[*]}"
        python3 -m venv "$python_root"
        "$python_root/bin/pip" install --quiet "${packages[@]}"
    fi
}
