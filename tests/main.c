/* tegula-tests [--only PATTERN] [--except] [SUITE...] runs the named suites, all others, or all.
 * PATTERN, with * and ?, picks tests by name. The commands must be on the PATH. */
#include "tests/support/harness.h"

extern const struct suite codelets_suite, cholesky_suite, arguments_suite, matrices_suite,
    sequences_suite, placement_suite, runtime_suite, formats_suite, commands_suite, lu_suite,
    qr_suite, blas_suite, entrywise_suite, norms_suite, inverses_suite, traces_suite, limits_suite,
    stress_suite, drop_in_suite, lapack_programs_suite, plasma_suite, other_blas_suite,
    extremes_suite, cluster_suite, graph_suite, threads_suite, executors_suite, devices_suite,
    eigen_suite, tridiagonal_suite, latrs_suite, svd_suite, sparse_suite, krylov_suite,
    sparse_commands_suite, data_files_suite, emulation_suite, emulation_errors_suite, bounds_suite,
    checked_suite, hard_inputs_suite, faults_suite, planner_suite, batch_suite,
    callers_stream_suite, refinement_suite, split_suite, schur_suite, schur_steps_suite,
    functions_suite, ldl_suite, rank_suite, direct_suite, modes_suite;

static const struct suite *const suites[] = {
    &codelets_suite,
    &cholesky_suite,
    &lu_suite,
    &qr_suite,
    &checked_suite,
    &blas_suite,
    &entrywise_suite,
    &norms_suite,
    &inverses_suite,
    &arguments_suite,
    &matrices_suite,
    &sequences_suite,
    &placement_suite,
    &runtime_suite,
    &formats_suite,
    &commands_suite,
    &traces_suite,
    &limits_suite,
    &stress_suite,
    &extremes_suite,
    &other_blas_suite,
    &lapack_programs_suite,
    &drop_in_suite,
    &plasma_suite,
    &graph_suite,
    &threads_suite,
    &executors_suite,
    &eigen_suite,
    &tridiagonal_suite,
    &latrs_suite,
    &svd_suite,
    &sparse_suite,
    &krylov_suite,
    &sparse_commands_suite,
    &data_files_suite,
    &emulation_suite,
    &emulation_errors_suite,
    &bounds_suite,
    &hard_inputs_suite,
    &planner_suite,
    &batch_suite,
    &callers_stream_suite,
    &refinement_suite,
    &split_suite,
    &schur_suite,
    &schur_steps_suite,
    &functions_suite,
    &ldl_suite,
    &rank_suite,
    &direct_suite,
    &modes_suite,
#ifdef HAVE_CUDA
    &devices_suite,
#endif
#ifdef HAVE_CUDA_STAND_IN
    &faults_suite,
#endif
#ifdef HAVE_MPI
    &cluster_suite,
#endif

};

static int run_scenario(const char *name)
{
    for (int s = 0; s < COUNT_OF(suites); s++)
        for (const struct scenario *scenario = suites[s]->scenarios; scenario && scenario->name;
             scenario++)
            if (strcmp(scenario->name, name) == 0)
                return scenario->body();
    fprintf(stderr, "no scenario %s\n", name);
    return 2;
}

int main(int argc, char *argv[])
{
    if (argc == 3 && strcmp(argv[1], "--scenario") == 0)
        return run_scenario(argv[2]);
    if (argc > 2 && strcmp(argv[1], "--only") == 0) {
        cmocka_set_test_filter(argv[2]);
        argc -= 2;
        argv += 2;
    }
    const bool excludes = argc > 2 && strcmp(argv[1], "--except") == 0;
    argc -= excludes;
    argv += excludes;
    int failures = 0, found = 0;
    for (int s = 0; s < COUNT_OF(suites); s++) {
        bool wanted = argc == 1;
        for (int a = 1; a < argc; a++)
            wanted = wanted || strcmp(argv[a], suites[s]->name) == 0;
        found += wanted;
        failures += wanted != excludes ? run_suite(suites[s]) : 0;
    }
    if (found < argc - 1)
        fputs("a suite was named that does not exist\n", stderr);
    return tegula_finalize() || failures || found < argc - 1;
}
