#!/usr/bin/env bash
# Seeds one fuzzer and runs it in BUILD/NAME, where its finds stay. Usage: run.sh BUILD NAME [LIBFUZZER_OPTION...]
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath "$1") name=$2
mkdir -p "$build/$name/corpus"
cd "$build/$name"

# Every key and option, as words for the fuzzer to try.
{
    grep -oE '^---@field [a-z_]+|^function [a-z]+' ../billow.lua | cut -d ' ' -f 2
    for command in sweep render view bench; do ../billow "$command" --help | grep -oE -- '--[a-z-]+'; done
    printf '%s\n' 0/0 1/0 -1 1e308 9223372036854775807 nan inf 'function(t) return ' ' end' vertices faces
} | sed 's/.*/"&"/' >words

case $name in
scene)
    cp "$root"/{scenes,validation/scenes}/*.lua corpus
    echo 'return {colliders={{shape=mesh{vertices={{0,0,0},{1,0,0},{0,1,0}},faces={{1,2,3}}}}},
        emitters={{shape=points({{0,1,0}},0.1),fuel=keys{{0,1},{1,("x"):rep(3):find("x+")}}}}}' >corpus/lists
    ;;
options)
    printf '%s\n' --frames 0,5-9x2 --size 4x4 --format png,vdb --devices cpu,cpu --vary heat=1-3,5 --vary 'at={1,2,3},{0,0,0}' \
        --set 'emitters[1].position.2=3' --set domain.walls.all.velocity=1,0,0 --set on=false >corpus/words
    printf '%s\n' --settings=s.txt output.fields=u,v lights.1.color=1 >corpus/file
    ;;
checkpoint)
    cp "$root/tests/stored/stored.lua" .
    cp "$root/tests/stored/stored.0002.checkpoint" stored.checkpoint
    cp stored.checkpoint corpus
    tail -c "+$(($(od -An -t u8 -j 16 -N 8 stored.checkpoint) + 1))" stored.checkpoint | zstd -dc >corpus/index
    ;;
esac
exec "../tests/fuzz_$name" -dict=words -max_total_time=600 -timeout=20 -print_final_stats=1 "${@:3}" corpus
