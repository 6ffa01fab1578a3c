#!/bin/sh
# Measures the flat layout against a table of pointers. docs/host.md explains the method.
#
#   bench/rows.sh FOLDER            both steps, on one machine
#   bench/rows.sh FOLDER generate   where kerf is; then copy the folder
#   bench/rows.sh FOLDER run        where the GPU is
set -eu
sources=$(dirname "$0")/rows
out=${1:?usage: bench/rows.sh FOLDER [generate|run]}
step=${2:-both}

if [ "$step" != run ]; then
  mkdir -p "$out"
  cp "$sources/kernel.cu" "$sources/harness.cu" "$out"
  "${KERF:-kerf}" "$sources/kernel.cu" -o "$out/flat.cu" --host="$out/flat.cuh"
fi
if [ "$step" != generate ]; then
  nvcc -std=c++17 -O3 -arch=native "$out/harness.cu" -o "$out/harness"
  "$out/harness"
fi
