#!/usr/bin/env bash
# Runs all of tests/tegula-tests. The ranks of the cluster suite mostly wait for each other, so it
# goes beside the rest; unless there is a GPU, which some tests need for themselves.
set -euo pipefail
if ! tegula info | grep -q 'MPI yes' || tegula info | grep -q '^GPU [0-9]'; then
    exec tests/tegula-tests
fi
tests/tegula-tests cluster >cluster.log 2>&1 &
cluster=$! status=0
trap 'kill $cluster 2>/dev/null || true' EXIT
tests/tegula-tests --except cluster || status=$?
wait $cluster || status=$?
cat cluster.log
exit $status
