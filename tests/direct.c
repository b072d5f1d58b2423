/* Sparse factors, and the choice between them and iterations. */
#include "tests/support/memories.h"
#include "tests/support/sparse.h"

#include <lapacke.h>

static void destroy_factors(void *F)
{
    tegula_factors_destroy(F);
}

static tegula_factors *analysed(tegula_sparse *A)
{
    tegula_factors *F = NULL;
    assert_success(tegula_factors_create(&F, A));
    on_test_end(destroy_factors, F);
    return F;
}

static tegula_factors_report report_of(const tegula_factors *F)
{
    tegula_factors_report report;
    assert_success(tegula_factors_describe(F, &report));
    return report;
}

static int solve(tegula_factors *F, char trans, struct array b, struct array x)
{
    const int status = tegula_factors_solve(F, trans, wrap(b, 0, 0), wrap(x, 0, 0));
    unwrap();
    return status;
}

static void assert_solved(tegula_factors *F, struct array a, char trans, int64_t cols)
{
    const struct array b = random_array(a.precision, a.rows, cols),
                       x = filled(a.precision, a.rows, cols, NAN);
    assert_success(solve(F, trans, b, x));
    assert_below(solve_residual(converted(a.precision, op(trans, a)), x, b) * (double)a.rows,
                 4 * THRESHOLD);
}

static void assert_determinant(tegula_factors *F, struct array a)
{
    const struct array lu = converted('Z', a);
    int *pivots = test_memory((size_t)a.rows * sizeof(int));
    double complex sign = 0, expected_sign = 1;
    double logdet = 0, expected = 0;
    assert_success(
        LAPACKE_zgetrf(LAPACK_COL_MAJOR, (int)a.rows, (int)a.rows, lu.data, (int)lu.ld, pivots));
    for (int k = 0; k < a.rows; k++) {
        expected += log(cabs(get(lu, k, k)));
        expected_sign *= get(lu, k, k) / cabs(get(lu, k, k)) * (pivots[k] == k + 1 ? 1 : -1);
    }
    assert_success(tegula_factors_logdet(F, &logdet, &sign));
    assert_below(fabs(logdet - expected) + cabs(sign - expected_sign),
                 pow(epsilon(a.precision), 0.4) * 10);
}

static void assert_inertia(tegula_factors *F, int64_t positive, int64_t negative, int64_t zero)
{
    int64_t counts[3];
    assert_success(tegula_factors_inertia(F, &counts[0], &counts[1], &counts[2]));
    assert_memory_equal(counts, ((int64_t[]){positive, negative, zero}), sizeof counts);
}

static tegula_factors *assert_factored(struct array a, tegula_method method)
{
    tegula_sparse *A = sparse_of(a);
    tegula_factors *F = analysed(A);
    assert_success(tegula_factors_compute(F, A));
    assert_int_equal(report_of(F).method, method);
    assert_solved(F, a, 'N', 1);
    assert_solved(F, a, 'T', 1);
    assert_solved(F, a, 'C', 17);
    return F;
}

static struct array shifted(struct array a, double complex shift)
{
    return converted(a.precision, combination(1, a, -shift, identity(a.precision, a.rows)));
}

/* [K B; B^H 0], where each of the constraints has three entries. */
static struct array saddle_point(struct array k, int64_t constraints)
{
    const int64_t n = k.rows;
    const struct array a = filled(k.precision, n + constraints, n + constraints, 0);
    for (int64_t e = 0; e < n * n; e++)
        set(a, e % n, e / n, get(k, e % n, e / n));
    for (int64_t e = 0; e < 3 * constraints; e++) {
        const int64_t j = e / 3, i = (j * n / constraints + e % 3 * (e % 3)) % n;
        set(a, i, n + j, (e % 3 ? 0 : 3) + random_scalar(k.precision));
        set(a, n + j, i, conj(get(a, i, n + j)));
    }
    return a;
}

static void each_kind_of_matrix(void)
{
    enum { SIDE = 13, N = SIDE * SIDE };
    const struct tally before = tasks_so_far();
    FOR_PRECISIONS(p) {
        for (int tile = 0; tile <= 6; tile += 6) {
            const struct array k = convection_diffusion(p, SIDE, 0),
                               windy = convection_diffusion(p, SIDE, 3),
                               negative = converted(p, combination(-1, k, 0, k)),
                               saddle = saddle_point(k, 60);
            use_tile(tile);
            describe("%c, tile %d", p, tile);
            assert_determinant(assert_factored(k, TEGULA_BY_CHOLESKY), k);
            tegula_factors *F = assert_factored(negative, TEGULA_BY_CHOLESKY);
            assert_inertia(F, 0, N, 0);
            assert_determinant(F, negative);
            assert_determinant(assert_factored(windy, TEGULA_BY_LU), windy);
            assert_determinant(assert_factored(shifted(k, 3.3), TEGULA_BY_LDL), shifted(k, 3.3));
            F = assert_factored(saddle, TEGULA_BY_LDL);
            assert_inertia(F, N, 60, 0);
            assert_determinant(F, saddle);
            if (!complex_letter(p))
                continue;
            const struct array damped = shifted(converted(p, mirror('L', 'T', k)), 4 + I / 8);
            assert_determinant(assert_factored(damped, TEGULA_BY_LDL), damped);
        }
    }
    assert_true(tasks_so_far().cpu + tasks_so_far().gpu > before.cpu + before.gpu);
}

/* Fronts of up to 256 pivots share a task, and wider ones have their own. */
static void wide_fronts(void)
{
    FOR_PRECISIONS(p) {
        for (int64_t n = 150; n <= 450; n += 300) {
            const struct array general = random_array(p, n, n);
            for (int64_t e = 0; e < n * n / 9;
                 e++) { /* two blocks that meet only in the last third */
                set(general, e % (n / 3), n / 3 + e / (n / 3), 0);
                set(general, n / 3 + e / (n / 3), e % (n / 3), 0);
            }
            const struct array hermitian = converted(p, mirror('L', 'C', general));
            describe("%c, order %d", p, (int)n);
            assert_factored(general, TEGULA_BY_LU);
            assert_factored(hermitian, TEGULA_BY_LDL);
            assert_factored(shifted(hermitian, -(double)n), TEGULA_BY_CHOLESKY);
        }
    }
}

/* Its rows are permuted, and its rows and columns graded. */
static struct array like_a_circuit(char p, int64_t n)
{
    const struct array a = random_sparse(p, n, n, 3), graded = copy_of(a);
    const int reach = single_letter(p) ? 12 : 20;
    for (int64_t i = 0; i < n; i++)
        set(a, i, i * 7 % n, 2 + random_uniform());
    for (int64_t e = 0; e < n * n; e++)
        set(graded, e % n, e / n,
            get(a, e % n, e / n) *
                ldexp(1, (int)(e % n * 5 % reach + e / n * 11 % reach) * 2 - 2 * reach));
    return graded;
}

/* Each pair of rows is singular by itself, and needs the next. */
static struct array needing_delays(char p, int64_t n, double tiny)
{
    const struct array a = filled(p, n, n, 0);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = max64(0, i - 1); j < min64(i + 2, n); j++)
            set(a, i, j, i == j ? 1 + tiny : 1);
    return a;
}

static void weak_diagonals(void)
{
    FOR_PRECISIONS(p) {
        const struct array c = random_sparse(p, 70, 70, 2), bipartite = filled(p, 140, 140, 0),
                           circuit = like_a_circuit(p, 200);
        for (int e = 0; e < 70 * 70; e++) {
            set(bipartite, e % 70, 70 + e / 70, get(c, e % 70, e / 70) + 3 * (e % 71 == 0));
            set(bipartite, 70 + e / 70, e % 70, conj(get(bipartite, e % 70, 70 + e / 70)));
        }
        describe("%c", p);
        assert_determinant(assert_factored(circuit, TEGULA_BY_LU), circuit);
        assert_inertia(assert_factored(bipartite, TEGULA_BY_LDL), 70, 70, 0);
        for (int k = 0; k < 3; k++) {
            const struct array a = needing_delays(p, 240, k == 1 ? 32 * epsilon(p) : 0);
            set(a, 239, 238, 1 + (k == 2));
            tegula_factors *F = assert_factored(a, k == 2 ? TEGULA_BY_LU : TEGULA_BY_LDL);
            assert_determinant(F, a);
            if (k < 2)
                assert_inertia(F, 160, 80, 0);
        }
    }
}

/* A path without support, in two parts. Its lengths do not cancel exactly. */
static struct array free_body(char p, int64_t n)
{
    const struct array a = filled(p, n, n, 0);
    for (int64_t i = 0; i + 1 < n; i++) {
        const double spring = i == n / 2 ? 0 : 1.5 + random_uniform();
        for (int e = 0; e < 4; e++)
            set(a, i + e % 2, i + e / 2, get(a, i + e % 2, i + e / 2) + (e % 3 ? -spring : spring));
    }
    return a;
}

static tegula_factors *assert_not_factored(struct array a, int status, const char *cause)
{
    tegula_sparse *A = sparse_of(a);
    tegula_factors *F = analysed(A);
    const struct array b = random_array(a.precision, a.rows, 1),
                       x = filled(a.precision, a.rows, 1, 7);
    assert_refused(tegula_factors_compute(F, A), status, cause);
    assert_refused(solve(F, 'N', b, x), status, cause);
    assert_same(x, filled(a.precision, a.rows, 1, 7));
    return F;
}

static void singular_matrices(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = convection_diffusion(p, 6, 0.5), crowded = copy_of(a),
                           repeated = copy_of(a);
        for (int j = 0; j < 36; j++) {
            set(repeated, 20, j, get(a, 3, j));
            set(a, 7, j, 0);
            for (int i = 0; i < 3; i++)
                set(crowded, i, j, j < 2);
        }
        describe("%c", p);
        assert_not_factored(a, TEGULA_STRUCTURALLY_SINGULAR,
                            "row 8, counted from 1, has only zeros");
        assert_not_factored(crowded, TEGULA_STRUCTURALLY_SINGULAR, "fewer columns");
        assert_not_factored(repeated, TEGULA_NUMERICALLY_SINGULAR, "numerically singular");
        assert_inertia(assert_not_factored(free_body(p, 90), TEGULA_NUMERICALLY_SINGULAR,
                                           "numerically singular"),
                       88, 0, 2);
        set(repeated, 3, 3, NAN);
        assert_not_factored(repeated, TEGULA_NOT_FINITE, "NaN");
    }
}

static void new_values_in_the_same_pattern(void)
{
    FOR_PRECISIONS(p) {
        const struct array k = convection_diffusion(p, 9, 0),
                           others[] = {shifted(k, 2.7), convection_diffusion(p, 9, 0.3), k};
        tegula_sparse *A = sparse_of(k);
        tegula_factors *F = analysed(A);
        const tegula_factors_report expected = report_of(F);
        const struct array b = random_array(p, 81, 1);
        assert_true(expected.entries > 81 && expected.entries < 81L * 20 && expected.seconds > 0 &&
                    expected.bytes > 0);
        assert_refused(solve(F, 'N', b, copy_of(b)), -1, "not been computed");
        for (int m = 0; m < COUNT_OF(others); m++) {
            assert_success(tegula_factors_compute(F, sparse_of(others[m])));
            assert_solved(F, others[m], 'N', 2);
        }
        assert_refused(tegula_factors_compute(F, sparse_of(identity(p, 81))), -2,
                       "another pattern");
        assert_solved(F, k, 'N', 1);
        set(b, 5, 0, INFINITY);
        assert_refused(solve(F, 'N', b, copy_of(b)), TEGULA_NOT_FINITE, "NaN or Inf");
    }
}

static void factors_outlast_the_runtime(void)
{
    const struct array a = convection_diffusion('D', 12, 1);
    tegula_factors *F = assert_factored(a, TEGULA_BY_LU);
    assert_success(tegula_finalize());
    assert_solved(F, a, 'N', 1);
    use_tile(5);
    assert_solved(F, a, 'T', 1);
    assert_success(tegula_factors_compute(F, sparse_of(a)));
    use_tile(0);
    assert_solved(F, a, 'N', 1);
}

static void bad_arguments(void)
{
    tegula_factors *F = NULL, *of_nothing = assert_factored(identity('D', 1), TEGULA_BY_CHOLESKY);
    const struct array b = filled('D', 2, 1, 1);
    int64_t count = 0;
    assert_refused(tegula_factors_create(&F, NULL), -2, "A is NULL");
    assert_refused(tegula_factors_create(&F, sparse_of(b)), -2, "must be square");
    assert_refused(tegula_factors_compute(NULL, NULL), -1, "F is NULL");
    assert_refused(tegula_factors_compute(of_nothing, sparse_of(identity('S', 1))), -2,
                   "precision");
    assert_refused(solve(of_nothing, 'N', b, copy_of(b)), -3, "B is 2 x 1");
    assert_refused(
        tegula_factors_inertia(assert_factored(convection_diffusion('D', 3, 1), TEGULA_BY_LU),
                               &count, &count, &count),
        -1, "Hermitian");
    tegula_sparse *empty = sparse_of(identity('D', 0));
    F = analysed(empty);
    assert_success(tegula_factors_compute(F, empty));
    assert_success(solve(F, 'N', filled('D', 0, 1, 0), filled('D', 0, 1, 0)));
    assert_inertia(F, 0, 0, 0);
}

/* A diagonal, an arrow, a path, or many short paths. B gets the sums of its rows. */
static tegula_sparse *thin_matrix(int shape, struct array b)
{
    const int n = (int)b.rows;
    int *rows = test_memory(sizeof(int) * 3 * (size_t)n),
        *cols = test_memory(sizeof(int) * 3 * (size_t)n), count = 0;
    double *values = test_memory(sizeof(double) * 3 * (size_t)n);
    for (int e = 0; e < 3 * n; e++) {
        const int i = e / 3, j = e % 3 == 0 ? i : shape == 1 ? 0 : i - 1;
        if (e % 3 && (shape == 0 || i == 0 || (shape == 3 && i % 7 == 0)))
            continue;
        rows[count] = e % 3 == 1 ? i : j, cols[count] = e % 3 == 1 ? j : i;
        values[count] = e % 3 ? -1 : i == 0 ? n : 3;
        set(b, rows[count], 0, get(b, rows[count], 0) + values[count]);
        count++;
    }
    tegula_sparse *A = NULL;
    assert_success(tegula_sparse_from_coo(&A, 'D', n, n, count, TEGULA_INT32, rows, cols, values));
    return sparse_until_test_ends(A);
}

/* Quadratic time or deep recursion would not end. */
static void long_and_thin_trees(void)
{
    enum { N = 300000 };
    for (int shape = 0; shape < 4; shape++) {
        const struct array b = filled('D', N, 1, 0), x = copy_of(b);
        tegula_sparse *A = thin_matrix(shape, b);
        tegula_factors *F = analysed(A);
        assert_success(tegula_factors_compute(F, A));
        assert_success(solve(F, 'N', b, x));
        assert_close(x, filled('D', N, 1, 1), 10);
        assert_below((double)report_of(F).entries, 6.0 * N);
    }
}

static void a_solid_is_dissected(void)
{
    enum { SIDE = 36, N = SIDE * SIDE * SIDE };
    tegula_sparse *A = NULL;
    assert_success(tegula_sparse_laplacian_3d(&A, 'D', SIDE, SIDE, SIDE));
    tegula_factors *F = analysed(sparse_until_test_ends(A));
    const struct array x = random_array('D', N, 1), b = filled('D', N, 1, 0), found = copy_of(b);
    assert_success(tegula_spmv(NULL, 'N', 1, A, wrap(x, 0, 0), 0, wrap(b, 0, 0)));
    unwrap();
    assert_success(tegula_factors_compute(F, A));
    assert_success(solve(F, 'N', b, found));
    assert_close(found, x, SIDE);
    assert_below((double)report_of(F).entries, 14e6);
}

/* With 2 x 2 pivots if it is shifted, and unsymmetric with wind. */
static tegula_sparse *cube(char p, int side, double shift, double wind)
{
    const int n = side * side * side;
    const struct array values = filled(p, 7 * (int64_t)n, 1, 0);
    int *rows = test_memory(sizeof(int) * 7 * (size_t)n),
        *cols = test_memory(sizeof(int) * 7 * (size_t)n), count = 0;
    for (int i = 0; i < n; i++) {
        rows[count] = cols[count] = i;
        set(values, count++, 0, 6.5 - shift);
        for (int step = 1; step < n; step *= side) {
            const double complex z = complex_letter(p) ? -cexp(I * i) : -1;
            for (int below = 0; below < 2 && i / step % side > 0; below++) {
                rows[count] = below ? i : i - step, cols[count] = below ? i - step : i;
                set(values, count++, 0, below ? z - wind : conj(z) + wind);
            }
        }
    }
    tegula_sparse *A = NULL;
    assert_success(
        tegula_sparse_from_coo(&A, p, n, n, count, TEGULA_INT32, rows, cols, values.data));
    return sparse_until_test_ends(A);
}

/* It has crowded levels, wide fronts and large ones. */
static void each_kind_of_solid(void)
{
    static const tegula_method methods[] = {TEGULA_BY_CHOLESKY, TEGULA_BY_LDL, TEGULA_BY_LU};
    const int side = is_real_cuda() && placement_has_gpu() ? 30 : 14;
    FOR_PRECISIONS(p) {
        for (int kind = 0; kind < COUNT_OF(methods); kind++) {
            describe("%c, kind %d", p, kind);
            tegula_sparse *A = cube(p, side, kind == 1 ? 4.3 : 0, kind == 2 ? 2 : 0);
            tegula_factors *F = analysed(A);
            assert_success(tegula_factors_compute(F, A));
            assert_int_equal(report_of(F).method, methods[kind]);
            for (const char *trans = "NC"; *trans; trans++) {
                const struct array b = random_array(p, (int64_t)side * side * side,
                                                    *trans == 'N' ? 1 : 3),
                                   x = copy_of(b);
                assert_success(solve(F, *trans, b, x));
                assert_success(tegula_spmv(NULL, *trans, -1, A, wrap(x, 0, 0), 1, wrap(b, 0, 0)));
                unwrap();
                assert_below(one_norm(b), 20 * THRESHOLD * epsilon(p) * one_norm(x));
            }
            assert_true(kind == 1 || report_of(F).delayed == 0);
        }
    }
}

static int solve_with(tegula_solver *solver, struct array b, struct array x)
{
    const int status = tegula_solver_solve(solver, wrap(b, 0, 0), wrap(x, 0, 0));
    unwrap();
    return status;
}

static void assert_comes_to(struct array a, const char *settings, const char *method,
                            const char *factors)
{
    const struct array b = random_array('D', a.rows, 2), x = filled('D', a.rows, 2, 0);
    tegula_solver *solver = solver_for(sparse_of(a), "auto", settings);
    assert_success(solve_with(solver, b, x));
    assert_string_equal(solver_text(solver, "used_method"), method);
    assert_string_equal(solver_text(solver, "used_factors"), factors);
    assert_below(true_residual(a, x, b), strcmp(factors, "none") == 0 ? 1e-8 : 1e-12);
    assert_below(fabs(true_residual(a, x, b) - solver_number(solver, "residual")), 1e-13);
}

static void auto_factors_or_iterates(void)
{
    const struct array k = convection_diffusion('D', 12, 0), body = free_body('D', 40),
                       x = filled('D', 40, 1, 0);
    assert_comes_to(k, "", "direct", "cholesky");
    assert_comes_to(k, "tolerance=1e-8", "cg", "none");
    assert_comes_to(saddle_point(k, 50), "tolerance=1e-8", "direct", "ldl");
    assert_comes_to(saddle_point(k, 50), "max_iterations=9000", "minres", "none");
    tegula_solver *solver = solver_for(sparse_of(body), "auto", "");
    assert_refused(solve_with(solver, filled('D', 40, 1, 1), x), 1, "numerically singular");
    assert_below(one_norm(x), 1e6);
    assert_success(solve_with(solver, converted('D', product(body, random_array('D', 40, 1))),
                              filled('D', 40, 1, 0)));
    assert_contains(solver_text(solver, "reason"), "converged; A is numerically singular");
}

static void minres_solves_indefinite_systems(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = shifted(convection_diffusion(p, 10, 0), 1.9),
                           b = random_array(p, 100, 1);
        for (int k = 0; k < 2; k++) {
            const struct array x = filled(p, 100, 1, 0);
            tegula_solver *solver = solver_for(sparse_of(a), "minres",
                                               k ? "tolerance=1e-4 preconditioner=jacobi"
                                                 : "tolerance=1e-4 preconditioner=none");
            assert_success(solve_with(solver, b, x));
            assert_below(true_residual(a, x, b), 1.1e-4);
            assert_below(solver_number(solver, "iterations"), 200);
        }
    }
}

const struct suite direct_suite = {
    "direct",
    (const struct test[]){TEST(each_kind_of_matrix),
                          EVERYWHERE(each_kind_of_matrix),
                          TEST(wide_fronts),
                          GPU_TEST(wide_fronts),
                          STREAMS_TEST(wide_fronts),
                          TEST(weak_diagonals),
                          STREAMS_TEST(weak_diagonals),
                          TEST(singular_matrices),
                          STREAMS_TEST(singular_matrices),
                          TEST(new_values_in_the_same_pattern),
                          ON_EACH_DEVICE(new_values_in_the_same_pattern),
                          TEST(factors_outlast_the_runtime),
                          STREAMS_TEST(factors_outlast_the_runtime),
                          TEST(bad_arguments),
                          TEST(long_and_thin_trees),
                          TEST(a_solid_is_dissected),
                          STREAMS_TEST(each_kind_of_solid),
                          TEST(each_kind_of_solid),
                          TEST(auto_factors_or_iterates),
                          ON_EACH_DEVICE(minres_solves_indefinite_systems),
                          {0}},
    NULL};
