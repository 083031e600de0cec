#!/usr/bin/env bash
# Compiles every variant of every kernel as a GLSL 4.30 compute shader. Usage: test_glsl.sh CC GLSLANG
set -euo pipefail
cc=$1 glslang=$2
cd "$(dirname "$0")/.."

preprocess() { "$cc" -E -P -undef -x c -I. "$@" tests/kernels.glsl; }

count=0
while read -r _ name variant; do
    echo "$name $variant"
    { echo '#version 430'; preprocess -DNAME="$name" -DVARIANT="$variant"; } | "$glslang" --quiet --stdin -S comp
    count=$((count + 1))
done < <(preprocess -DLIST | grep -oE 'kernel: \w+ [0-9]')
echo "$count shaders compiled"
[ "$count" -gt 0 ]
