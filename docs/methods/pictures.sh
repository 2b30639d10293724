#!/bin/bash
# Draws the pictures of docs/methods.md. Usage: docs/methods/pictures.sh build/scaphe
set -euo pipefail
scaphe=$1
here=$(dirname "$0")

draw() {
    "$scaphe" render --size 400x250 --samples 4 -o "$here/$1.png" "${@:2}"
}

outside=("$here/porch.obj" '--eye=8,4.5,-6.5' '--target=0.3,0.7,0' --fov 36 '--sun=-0.5,1,0.2')
under=("$here/porch.obj" '--eye=0.9,1.3,2' '--target=-0.3,0.5,-2' --fov 62 '--sun=-0.3,1,0.35')
level=("$here/porch.obj" '--eye=0.5,1.1,2.2' '--target=0.5,1.1,-2' --fov 70 '--sun=-0.3,1,0')
close=('--eye=1.2,0.75,3.6' '--target=0.85,0.1,2.3' --fov 35)

draw frustum "${close[@]}"
draw map "${close[@]}" --method map
draw lists --show lists
draw pcss "${close[@]}" --method pcss --light-radius 2
draw hybrid "${close[@]}" --method hybrid --light-radius 2
draw reference "${close[@]}" --method reference --light-radius 2
draw polygons "${outside[@]}" --method volume --show silhouettes,volumes
draw counts "${outside[@]}" --method volume --show counts
draw xor "${outside[@]}" --method xor
draw zpass-outside "${outside[@]}" --method zpass
draw zpass "${under[@]}" --method zpass
draw zfail "${under[@]}" --method zfail
draw zp-plus "${under[@]}" --method zp+
draw zp-plus-level "${level[@]}" --method zp+
draw volume "${level[@]}" --method volume
draw mirror --mirror --method volume
