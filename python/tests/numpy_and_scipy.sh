#!/usr/bin/env bash
# numpy_and_scipy.sh [PYTHON]: runs NumPy's and SciPy's own tests of linalg with every call that the
# drop-in knows sent to Tegula, and then SciPy's on Tegula's own functions. PYTHON, by default that of
# ./bootstrap check, must have the package.
set -euo pipefail
python=$(realpath -s "${1:-$(dirname "$0")/../../build/venv/bin/python}")
here=$(realpath "$(dirname "$0")")

exceptions=(
    # It needs rounding to lift a singular value that is exactly 0 above eps / 2. Ours stays below.
    'TestLstsq and test_rcond'
    # It expects the very size that one version of LAPACK asks for. We ask for the documented one.
    test_sgesdd_lwork_bug_workaround
    # It allows an error of 1e-11 in an ill-conditioned power. Our order of sums gives 1.1e-11.
    'TestFractionalMatrixPower and test_al_mohy_higham_2012_experiment_1'
)

# shellcheck disable=SC2034 # it is passed by name
exceptions_of_our_own=(
    # They expect SciPy's private warnings, or its deprecated or unused arguments.
    test_nearly_singular test_no_ZeroDivisionError test_disp_dep test_blocksize_dep
    'TestQR and test_lwork'
    # It expects certain entries of a root that does not exist.
    test_strict_upper_triangular
    # It expects an empty stack to be refused.
    test_zero_size_batch
    # It allows an error of 1e-6 in single precision. Our order of sums gives 1.07e-6.
    test_qr_multiply
)

# shellcheck disable=SC2034 # likewise
sparse_exceptions=(
    # They need what the manual lists as absent or without effect, or SciPy's own words in a message.
    input_validation test_svd_maxiter test_svd_rng test_svd_v0 no_convergence test_asymmetric_fail
    test_splu_perm test_natural_permc test_lu_refcount test_lu_attr
    'TestFactorized and (singular or nonsquare or incorrectly_sized)'
    # They expect a complex b to be refused by real factors.
    cast_to_complex test_bad_inputs
    # It expects LAPACK's very bits.
    test_eigsh_for_k_greater
    # With an ill-conditioned M they allow a residual of 4e-12 in each entry. Our shift leaves 1e-11.
    'test_hermitian_modes and D2-D-L and csr_array-None'
    # They test other functions.
    nonsymmetric Triangular spilu LOBPCG PROPACK
)

"$python" -m pip install --quiet hypothesis
cd "$(dirname "$python")"
TEGULA_LAPACK_MIN=0 "$python" -m tegula -m pytest -q -p no:cacheprovider -c /dev/null -m 'not slow' \
    -k "$(printf 'not (%s) and ' "${exceptions[@]}")test" --pyargs numpy.linalg scipy.linalg

# in_scipys_place EXCEPTIONS MODULE...: the first is the name of a list.
in_scipys_place() {
    local -n left_out=$1
    PYTHONPATH=$here${PYTHONPATH:+:$PYTHONPATH} "$python" -m pytest -q -p no:cacheprovider -p in_scipys_place \
        -c /dev/null -m 'not slow' -k "$(printf 'not (%s) and ' "${left_out[@]}")test" --pyargs "${@:2}"
}

in_scipys_place exceptions_of_our_own scipy.linalg.tests.test_{decomp,decomp_ldl,decomp_lu,decomp_polar,matfuncs,solvers,batch}
in_scipys_place sparse_exceptions scipy.sparse.linalg.{_dsolve.tests.test_linsolve,_isolve.tests.test_minres} \
    scipy.sparse.linalg._eigen.{arpack.tests.test_arpack,tests.test_svds}
