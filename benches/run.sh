#!/bin/sh
# Builds bestpath, installs its peers, and races them. Linux only; needs gcc and g++.
#   benches/run.sh contest              the three contest problems against C and C++
#   benches/run.sh maps [RACE...]       `bestpath map` against GRASS, which must be installed
#   benches/run.sh states               the rules with state, against routes without them and against C++
#   benches/run.sh routes [JOB...]      closed paths, alternatives and straight lines, against one open route
#   benches/run.sh queries [JOB...]     routers and batches against pyastar2d, jump point search and Numba
#   benches/run.sh scale [WORD...]      time and memory of the larger jobs, at their usual size and at ten times that
#   benches/run.sh proofs               small NP-hard grids against HiGHS
#   benches/run.sh chunks [SIDE CHUNK]  a Zarr raster on a Dask cluster, against the same in memory
#   benches/run.sh peers [--ten-times] [WORD...]
#                                       the Python package against Numba, scikit-image and others
set -eu
cd "$(dirname "$0")/.."
[ -d .venv-bench ] || python3 -m venv .venv-bench
case "${1-}" in
contest | proofs)
    .venv-bench/bin/pip install --quiet numpy scipy
    cargo build --release --locked
    ;;
maps)
    .venv-bench/bin/pip install --quiet numba rasterio
    cargo build --release --locked
    ;;
states)
    .venv-bench/bin/pip install --quiet numba .
    cargo build --release --locked
    ;;
routes | scale)
    .venv-bench/bin/pip install --quiet numba scipy .
    ;;
queries)
    .venv-bench/bin/pip install --quiet numba pyastar2d .
    ;;
chunks)
    .venv-bench/bin/pip install --quiet numba zarr '.[distributed]'
    ;;
peers)
    .venv-bench/bin/pip install --quiet dijkstra3d librosa numba scikit-image xarray-spatial .
    ;;
*)
    echo "usage: benches/run.sh contest | states | routes [JOB...] | queries [JOB...] | scale [WORD...] | proofs | chunks [SIDE CHUNK] | maps [RACE...] | peers [--ten-times] [WORD...]" >&2
    exit 2
    ;;
esac
script="benches/$1.py"
shift
exec .venv-bench/bin/python "$script" "$@"
