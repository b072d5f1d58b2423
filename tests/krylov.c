/* The iterative solvers. */
#include "tests/support/memories.h"
#include "tests/support/sparse.h"

static const char *const METHODS[] = {"cg", "bicgstab", "idr", "gmres"};

#define FOR_METHODS(m)                                                                             \
    for (const char *const *(m) = METHODS; (m) < METHODS + COUNT_OF(METHODS); (m)++)

static int solve(tegula_solver *solver, struct array b, struct array x)
{
    const int status = tegula_solver_solve(solver, wrap(b, 0, 0), wrap(x, 0, 0));
    unwrap();
    return status;
}

/* From a guess of zero. Returns the iterations. */
static double assert_converges(tegula_solver *solver, struct array a, struct array b)
{
    const struct array x = filled(a.precision, b.rows, b.cols, 0);
    assert_success(solve(solver, b, x));
    const double residual = true_residual(a, x, b), rounding = 30 * epsilon(a.precision);
    assert_below(residual, solver_number(solver, "tolerance") + rounding);
    assert_below(fabs(residual - solver_number(solver, "residual")), rounding);
    assert_contains(solver_text(solver, "reason"), "converged");
    return solver_number(solver, "iterations");
}

static void assert_fails(tegula_solver *solver, struct array a, struct array b, const char *reason)
{
    const struct array x = filled(a.precision, b.rows, 1, 0);
    assert_refused(solve(solver, b, x), 1, reason);
    assert_contains(solver_text(solver, "reason"), reason);
    assert_below(true_residual(a, x, b), 1 + 1e-12);
    assert_below(fabs(true_residual(a, x, b) - solver_number(solver, "residual")), 1e-6);
}

static void each_method_with_each_preconditioner(void)
{
    static const char *const preconditioners[] = {"none", "jacobi", "block-jacobi", "ilu0", "ic0"};
    for (int k = 0; k < COUNT_OF(METHODS) * COUNT_OF(preconditioners); k++) {
        const char p = "SDCZ"[(k + k / 4) % 4], *method = METHODS[k % 4];
        char settings[96];
        snprintf(settings, sizeof settings, "preconditioner=%s side=%s restart=9 s=3",
                 preconditioners[k / 4], random_below(2) ? "left" : "right");
        describe("%c %s %s", p, method, settings);
        use_tile(k % 3 ? 0 : 30);
        const struct array a = convection_diffusion(p, 9, k % 4 == 0 || k / 4 == 4 ? 0 : 0.5);
        tegula_solver *solver = solver_for(sparse_of(a), method, settings);
        assert_below(assert_converges(solver, a, random_array(p, a.rows, 1)), 70);
        assert_string_equal(solver_text(solver, "used_preconditioner"), preconditioners[k / 4]);
    }
}

/* Each Krylov method ends after as many steps as A has distinct eigenvalues, and IDR(s) after 1 / s
 * more. An exact preconditioner leaves one. */
static void iterations_are_as_theory_says(void)
{
    enum { N = 72 };
    const struct array diagonal = identity('Z', N), tridiagonal = identity('Z', N),
                       blocks = identity('Z', N), b = random_array('Z', N, 1);
    use_tile(0);
    for (int64_t i = 0; i < N; i++) {
        set(diagonal, i, i, 1 + (double)(i % 5));
        set(tridiagonal, i, i, 3 + (double)i);
        set(tridiagonal, i, i + 1 < N ? i + 1 : i - 1, I * (i + 1 < N ? 1 : -1));
        set(tridiagonal, i + 1 < N ? i + 1 : i, i + 1 < N ? i : i - 1, -I);
        set(blocks, i, i, 0);
        set(blocks, i, i ^ 1, 1 + (double)i);
    }
    FOR_METHODS(m)
    {
        describe("%s", *m);
        assert_below(assert_converges(solver_for(sparse_of(diagonal), *m, "preconditioner=none"),
                                      diagonal, b),
                     m == METHODS + 2 ? 8 : 5.5);
        assert_true(assert_converges(solver_for(sparse_of(diagonal), *m, "preconditioner=jacobi"),
                                     diagonal, b) == 1);
        assert_true(assert_converges(solver_for(sparse_of(tridiagonal), *m, "preconditioner=ilu0"),
                                     tridiagonal, b) == 1);
        assert_true(
            assert_converges(solver_for(sparse_of(tridiagonal), *m, "preconditioner=ic0 side=left"),
                             tridiagonal, b) == 1);
        if (m > METHODS)
            assert_true(
                assert_converges(solver_for(sparse_of(blocks), *m, "preconditioner=block-jacobi"),
                                 blocks, b) == 1);
    }
}

static void trivial_systems(void)
{
    const struct array a = convection_diffusion('D', 3, 0), ones = filled('D', 9, 1, 1),
                       one = filled('D', 1, 1, -3),
                       swap = from_rows('D', 2, 2, (double[]){0, 1, 1, 0}),
                       turn = from_rows('D', 2, 2, (double[]){0, 1, -1, 0});
    use_tile(0);
    FOR_METHODS(m)
    {
        describe("%s", *m);
        tegula_solver *solver = solver_for(sparse_of(a), *m, "s=100 restart=100000");
        const struct array x = filled('D', 9, 1, NAN), exact = copy_of(ones),
                           several = random_array('D', 9, 3);
        assert_success(solve(solver, filled('D', 9, 1, 0), x));
        assert_true(one_norm(x) == 0 && solver_number(solver, "iterations") == 0);
        assert_success(solve(solver, converted('D', product(a, ones)), exact));
        assert_same(exact, ones);
        assert_true(solver_number(solver, "iterations") == 0 &&
                    solver_number(solver, "residual") == 0);
        for (int64_t i = 0; i < 9; i++)
            set(several, i, 1, 0);
        assert_converges(solver, a, several);
        assert_true(assert_converges(solver_for(sparse_of(identity('D', 9)), *m, ""),
                                     identity('D', 9), ones) == 1);
        assert_converges(solver_for(sparse_of(one), *m, ""), one, one);
        assert_success(solve(solver_for(sparse_of(filled('D', 0, 0, 0)), *m, ""),
                             filled('D', 0, 2, 0), filled('D', 0, 2, 0)));
        if (m > METHODS) {
            assert_converges(solver_for(sparse_of(swap), *m, "preconditioner=none"), swap,
                             block_of(identity('D', 2), 0, 0, 2, 1));
            assert_converges(solver_for(sparse_of(turn), *m, "preconditioner=none"), turn,
                             block_of(identity('D', 2), 0, 0, 2, 1));
        }
    }
}

static void scale_changes_nothing(void)
{
    static const double scales[][2] = {{1, 1},           {1e150, 1},    {1e-150, 1},
                                       {1, 1e150},       {1, 1e-150},   {1e150, 1e-150},
                                       {1e-290, 1e-290}, {1e305, 1e305}};
    const struct array a = convection_diffusion('D', 6, 0), b = random_array('D', 36, 1);
    use_tile(0);
    FOR_METHODS(m)
    {
        double first = 0;
        for (int k = 0; k < COUNT_OF(scales); k++) {
            const struct array big = converted('D', combination(scales[k][0], a, 0, a));
            describe("%s, scales %d", *m, k);
            const double iterations =
                assert_converges(solver_for(sparse_of(big), *m, ""), big,
                                 converted('D', combination(scales[k][1], b, 0, b)));
            first = k ? first : iterations;
            assert_true(iterations == first);
        }
    }
}

static void failures_have_their_reason(void)
{
    const struct array spd = convection_diffusion('D', 7, 0),
                       wind = convection_diffusion('D', 7, 0.25), b = random_array('D', 49, 1),
                       indefinite = converted('D', combination(1, spd, -3, identity('D', 49))),
                       hollow = copy_of(spd), nan = copy_of(spd);
    const struct array singular = identity('D', 49), x = filled('D', 49, 1, 0);
    use_tile(20);
    set(hollow, 30, 30, 0);
    set(nan, 3, 4, NAN);
    set(singular, 8, 8, 0);
    assert_fails(solver_for(sparse_of(indefinite), "cg", ""), indefinite, b, "indefinite matrix");
    const struct array storm = convection_diffusion('D', 7, 4);
    assert_fails(solver_for(sparse_of(storm), "cg", ""), storm, b, "unsymmetric matrix");
    assert_converges(solver_for(sparse_of(wind), "gmres", "preconditioner=ic0"), wind, b);
    assert_fails(solver_for(sparse_of(hollow), "gmres", "preconditioner=jacobi"), hollow, b,
                 "no pivot for jacobi in row 31");
    assert_fails(solver_for(sparse_of(hollow), "idr", "preconditioner=ilu0"), hollow, b,
                 "no pivot for ilu0 in row 31");
    assert_fails(solver_for(sparse_of(singular), "idr", "preconditioner=block-jacobi"), singular, b,
                 "row 9");
    use_tile(0);
    FOR_METHODS(m)
    {
        tegula_solver *solver = solver_for(sparse_of(spd), *m, "max_iterations=5");
        describe("%s", *m);
        assert_fails(solver, spd, b, "iteration limit");
        assert_true(solver_number(solver, "iterations") == 5 &&
                    solver_number(solver, "residual") < 0.5);
        assert_fails(solver_for(sparse_of(spd), *m, "tolerance=1e-19 preconditioner=none"), spd, b,
                     "stagnation");
        assert_refused(solve(solver_for(sparse_of(nan), *m, ""), b, x), 1, "NaN");
        assert_true(one_norm(x) == 0);
        assert_fails(solver = solver_for(sparse_of(singular), *m, ""), singular, b, "");
        assert_below(solver_number(solver, "iterations"), 5000);
    }
}

static void a_pattern_need_not_be_symmetric(void)
{
    const struct array a = convection_diffusion('D', 15, 0), b = random_array('D', a.rows, 1),
                       ragged = copy_of(a);
    for (int64_t i = 0; i + 7 < a.rows; i++)
        set(ragged, i, i + 7, 1e-20);
    use_tile(0);
    assert_true(
        assert_converges(solver_for(sparse_of(ragged), "cg", "preconditioner=ic0"), ragged, b) ==
        assert_converges(solver_for(sparse_of(a), "cg", "preconditioner=ic0"), a, b));
}

static void cg_keeps_its_last_iterate(void)
{
    const struct array a = from_rows('D', 2, 2, (double[]){1, 0, 0, 100}),
                       b = from_rows('D', 2, 1, (double[]){10, 1}), x = filled('D', 2, 1, 0);
    use_tile(0);
    assert_refused(
        solve(solver_for(sparse_of(a), "cg", "preconditioner=none max_iterations=1"), b, x), 1,
        "iteration limit");
    assert_close(x, combination(101.0 / 200, b, 0, b), 2);
}

static void a_limit_that_the_user_sets_is_honoured(void)
{
    const struct array a = identity('D', 200), b = filled('D', 200, 1, 1);
    for (int64_t i = 0; i < a.rows; i++)
        set(a, i, i, pow(10, 8.0 * (double)i / 199));
    use_tile(0);
    for (int m = 0; m < 2; m++)
        assert_converges(solver_for(sparse_of(a), METHODS[m],
                                    "preconditioner=none max_iterations=100000 tolerance=1e-5"),
                         a, b);
}

static void auto_returns_to_a_method_that_was_only_slow(void)
{
    const struct array a = identity('D', 200);
    for (int64_t i = 0; i < a.rows; i++)
        set(a, i, i, pow(10, 8.0 * (double)i / 199));
    use_tile(0);
    assert_converges(solver_for(sparse_of(a), "auto", "preconditioner=none tolerance=1e-5"), a,
                     filled('D', 200, 1, 1));
}

static void an_empty_column_hides_no_infinity(void)
{
    const struct array a = identity('D', 5), b = filled('D', 5, 1, 1), x = copy_of(b);
    set(a, 2, 2, 0);
    set(b, 2, 0, 0);
    set(x, 2, 0, INFINITY);
    use_tile(0);
    assert_refused(solve(solver_for(sparse_of(a), "idr", ""), b, x), 1, "NaN");
}

/* Kershaw's matrix is positive definite, but has no IC(0). */
static void ic0_shifts_and_says_so(void)
{
    const struct array a = from_rows(
                           'D', 4, 4,
                           (double[]){3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3}),
                       negative = converted('D', combination(-1, a, 0, a));
    use_tile(0);
    for (int k = 0; k < 2; k++) {
        tegula_solver *solver = solver_for(sparse_of(k ? negative : a), "cg", "preconditioner=ic0");
        assert_converges(solver, k ? negative : a, random_array('D', 4, 1));
        assert_contains(solver_text(solver, "reason"), "shift");
    }
}

static void check_choice(struct array a, const char *method, const char *preconditioner)
{
    tegula_solver *solver = solver_for(sparse_of(a), "auto", "max_iterations=10000");
    assert_converges(solver, a, random_array(a.precision, a.rows, 1));
    assert_string_equal(solver_text(solver, "used_method"), method);
    assert_string_equal(solver_text(solver, "used_preconditioner"), preconditioner);
    assert_string_equal(solver_text(solver, "method"), "auto");
}

static void auto_goes_by_the_matrix(void)
{
    const struct array hermitian = convection_diffusion('Z', 6, 0), shift = filled('D', 40, 40, 0);
    for (int64_t i = 0; i < shift.rows; i++) {
        set(shift, i, i, 1);
        set(shift, i, (i + 1) % shift.rows, i + 1 < shift.rows ? 1.3 : 0);
    }
    use_tile(0);
    check_choice(hermitian, "cg", "jacobi");
    check_choice(mirror('L', 'T', hermitian), "bicgstab", "jacobi");
    check_choice(combination(1, hermitian, -2.1, identity('Z', 36)), "minres", "none");
    tegula_solver *solver = solver_for(sparse_of(shift), NULL, "");
    assert_success(solve(solver, random_array('D', 40, 1), filled('D', 40, 1, 0)));
}

struct callbacks {
    struct array a;
    int64_t products, heard, stop_at, fail_at;
    double residual;
};

static int multiply(int64_t n, const void *x, void *y, void *user)
{
    struct callbacks *c = user;
    return tegula_dgemv('N', n, n, 1, c->a.data, c->a.ld, x, 1, 0, y, 1) +
           (++c->products == c->fail_at ? 7 : 0);
}

static int divide(int64_t n, const void *x, void *y, void *user)
{
    for (int64_t i = 0; i < n; i++)
        ((double *)y)[i] = ((const double *)x)[i] / creal(get(((struct callbacks *)user)->a, i, i));
    return 0;
}

static int hear(int64_t iteration, double residual, void *user)
{
    struct callbacks *c = user;
    c->heard += iteration == c->heard + 1;
    c->residual = residual;
    return iteration == c->stop_at;
}

static void operators_of_each_kind_agree(void)
{
    const struct array plain = convection_diffusion('D', 6, 0),
                       a = converted('D', combination(1e-150, plain, 0, plain)),
                       b = random_array('D', 36, 1);
    FOR_METHODS(m)
    {
        struct callbacks c = {.a = a};
        tegula_solver *solvers[3] = {0};
        tegula_matrix *A = NULL;
        use_tile((m - METHODS) % 2 * 15);
        const double expected =
            assert_converges(solver_for(sparse_of(a), *m, "preconditioner=jacobi"), a, b);
        assert_success(tegula_matrix_wrap(&A, 'D', 36, 36, 0, 0, a.data, a.ld));
        assert_success(tegula_solver_create_dense(&solvers[0], A, *m));
        assert_success(tegula_solver_create(&solvers[1], sparse_of(a), *m));
        assert_success(tegula_solver_create_operator(&solvers[2], 'D', 36, multiply, NULL, &c, *m));
        for (int k = 0; k < 3; k++) {
            describe("%s, operator %d", *m, k);
            if (k > 0)
                assert_success(tegula_solver_set_preconditioner(solvers[k], divide, NULL, &c));
            assert_true(assert_converges(configured(solvers[k], ""), a, b) == expected);
        }
        assert_success(tegula_matrix_destroy(A));
        assert_refused(tegula_solver_set(solvers[2], "preconditioner", "jacobi"), -3,
                       "needs a matrix");
        c.fail_at = c.products + 9;
        assert_refused(solve(solvers[2], b, filled('D', 36, 1, 0)), TEGULA_ERROR_CALLBACK,
                       "operator's function returned 7");
    }
}

static void progress_hears_all_and_can_stop(void)
{
    const struct array a = convection_diffusion('D', 12, 0), b = random_array('D', 144, 1);
    use_tile(50);
    FOR_METHODS(m)
    {
        struct callbacks c = {0};
        tegula_solver *solver = solver_for(sparse_of(a), *m, "");
        assert_success(tegula_solver_set_progress(solver, hear, &c));
        assert_true(assert_converges(solver, a, b) == (double)c.heard);
        assert_below(fabs(c.residual / solver_number(solver, "residual") - 1), 0.01);
        c = (struct callbacks){.stop_at = 3};
        assert_fails(solver, a, b, "stopped");
        assert_int_equal(c.heard, 3);
    }
}

static int keep_iterate(int64_t n, const void *x, void *user)
{
    struct callbacks *c = user;
    memcpy(c->a.data, x, (size_t)n * sizeof(double));
    return ++c->heard == c->fail_at;
}

static void an_observer_sees_each_iterate(void)
{
    const struct array a = convection_diffusion('D', 12, 0), b = random_array('D', 144, 1);
    FOR_METHODS(m)
    {
        struct callbacks c = {.a = filled('D', 144, 1, 0)};
        use_tile((m - METHODS) % 2 * 50);
        tegula_solver *solver = solver_for(sparse_of(a), *m, "preconditioner=ilu0 restart=5");
        const double iterations = assert_converges(solver, a, b);
        assert_success(tegula_solver_set_observer(solver, keep_iterate, &c));
        assert_true(assert_converges(solver, a, b) == iterations);
        assert_true((double)c.heard ==
                    (strcmp(*m, "gmres") == 0 ? ceil(iterations / 5) : iterations));
        assert_below(true_residual(a, c.a, b), 1.01e-8);
        c.fail_at = c.heard + 2;
        assert_refused(solve(solver, b, filled('D', 144, 1, 0)), TEGULA_ERROR_CALLBACK,
                       "observer's function returned 1");
    }
}

/* Long enough for the kernels' large sizes, and for several blocks on cores. Irregular rows make it
 * CSR. */
static void a_large_grid(void)
{
    enum { SIDE = 400, N = SIDE * SIDE };
    tegula_sparse *A = NULL;
    use_tile(0);
    assert_success(tegula_sparse_laplacian_2d(&A, 'D', SIDE, SIDE));
    sparse_until_test_ends(A);
    FOR_METHODS(m)
    {
        const struct array b = random_array('D', N, 1),
                           x = placed(memories()[(size_t)(m - METHODS) % strlen(memories())],
                                      filled('D', N, 1, 0));
        tegula_solver *solver = solver_for(A, *m,
                                           m == METHODS ? "tolerance=0.02 preconditioner=ic0"
                                                        : "tolerance=0.05 restart=40");
        assert_success(solve(solver, b, x));
        const struct array y = fetched(x);
        const double *u = y.data;
        double top = 0, bottom = 0;
        for (int i = 0; i < N; i++) {
            const double sum = (i % SIDE ? u[i - 1] : 0) + ((i + 1) % SIDE ? u[i + 1] : 0) +
                               (i >= SIDE ? u[i - SIDE] : 0) + (i + SIDE < N ? u[i + SIDE] : 0);
            top += pow(creal(get(b, i, 0)) - 4 * u[i] + sum, 2);
            bottom += pow(creal(get(b, i, 0)), 2);
        }
        assert_below(fabs(sqrt(top / bottom) / solver_number(solver, "residual") - 1), 1e-9);
    }
}

static void settings_are_checked(void)
{
    tegula_sparse *A = NULL;
    tegula_solver *solver = NULL;
    char text[4];
    assert_refused(tegula_solver_create(&solver, sparse_of(filled('D', 2, 3, 1)), "cg"), -2,
                   "must be square");
    assert_success(tegula_sparse_laplacian_2d(&A, 'S', 3, 3));
    assert_refused(tegula_solver_create(&solver, A, "qmr"), -3,
                   "auto, cg, minres, bicgstab, idr, gmres, direct");
    solver = solver_for(A, "CG", "max_iterations=1e3");
    assert_success(tegula_sparse_destroy(A));
    assert_refused(tegula_solver_set(solver, "iterations", "3"), -2, "must be one of: method");
    assert_refused(tegula_solver_set(solver, "tolerance", "-1"), -3, "tolerance is \"-1\"");
    assert_refused(tegula_solver_set(solver, "restart", "2.5"), -3, "whole number");
    assert_refused(tegula_solver_set(solver, "preconditioner", "callback"), -3, "ilu0, ic0");
    assert_refused(tegula_solver_get(solver, "reason", text, sizeof text), -4, "needs 11");
    assert_string_equal(solver_text(solver, "tolerance"), "1e-05");
    assert_string_equal(solver_text(solver, "max_iterations"), "1000");
    assert_success(tegula_solver_set(solver, "max_iterations", NULL));
    assert_true(solver_number(solver, "max_iterations") == 10000 &&
                solver_number(solver, "restart") == 30);
    assert_refused(solve(solver, filled('S', 8, 1, 1), filled('S', 8, 1, 1)), -2, "B");
    assert_refused(solve(solver, filled('D', 9, 1, 1), filled('D', 9, 1, 1)), -2, "precision");
    assert_success(solve(solver, filled('S', 9, 1, 1), filled('S', 9, 1, 1)));
}

const struct suite krylov_suite = {
    "krylov",
    (const struct test[]){EVERYWHERE(each_method_with_each_preconditioner),
                          TEST(iterations_are_as_theory_says),
                          STREAMS_TEST(iterations_are_as_theory_says),
                          TEST(trivial_systems),
                          STREAMS_TEST(trivial_systems),
                          TEST(scale_changes_nothing),
                          STREAMS_TEST(scale_changes_nothing),
                          TEST(failures_have_their_reason),
                          STREAMS_TEST(failures_have_their_reason),
                          TEST(an_empty_column_hides_no_infinity),
                          TEST(auto_returns_to_a_method_that_was_only_slow),
                          TEST(a_pattern_need_not_be_symmetric),
                          TEST(cg_keeps_its_last_iterate),
                          STREAMS_TEST(cg_keeps_its_last_iterate),
                          TEST(a_limit_that_the_user_sets_is_honoured),
                          TEST(ic0_shifts_and_says_so),
                          TEST(auto_goes_by_the_matrix),
                          ON_EACH_DEVICE(operators_of_each_kind_agree),
                          ON_EACH_DEVICE(progress_hears_all_and_can_stop),
                          ON_EACH_DEVICE(an_observer_sees_each_iterate),
                          TEST(a_large_grid),
                          TEST(settings_are_checked),
                          {0}},
    NULL};
