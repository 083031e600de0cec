#!/usr/bin/env bash
# Compiles every kernel with the reference GLSL compiler. Usage: test_glsl.sh WRITE_SHADERS GLSLANG
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

"$1"
shaders=(*.comp)
for shader in "${shaders[@]}"; do
    "$2" --quiet "$shader"
done
echo "${#shaders[@]} shaders compiled"
