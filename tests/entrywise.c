/* Copies, constants, sums, conversions, random matrices and maps. */
#include "tests/support/memories.h"

#include <lapacke.h>
#include <stdatomic.h>

#ifdef HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

enum { M = 37, N = 22 };

static void lacpy_laset_and_lascal(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p)
        FOR_LETTERS(uplo, "LUG")
            FOR_LETTERS(trans, "NT") {
                const int m = trans == 'N' ? M : N, n = M + N - m;
                const struct array a = random_array(p, m, n), expected = random_array(p, m, n),
                                   b = copy_of(expected), t = copy_of(b);
                const double complex alpha = random_scalar(p), beta = random_scalar(p);
                for (int step = 0; step < 3; step++) {
                    describe("%c %c %c step %d", p, uplo, trans, step);
                    if (step == 0) {
                        assert_success(
                            TYPED(p, tegula_, lacpy, uplo, m, n, a.data, a.ld, b.data, b.ld));
                        assert_success(tegula_lacpy(NULL, uplo, wrap(a, 9, 13), wrap(t, 14, 5)));
                        TYPED(p, LAPACKE_, lacpy_work, LAPACK_COL_MAJOR, uplo, m, n, a.data,
                              (int)a.ld, expected.data, (int)b.ld);
                    } else if (step == 1) {
                        const struct array scaled = converted(p, combination(-2, a, 0, a));
                        assert_success(TYPED(p, tegula_, lascal, uplo, m, n, -2, b.data, b.ld));
                        assert_success(tegula_lascal(NULL, uplo, -2, wrap(t, 14, 5)));
                        TYPED(p, LAPACKE_, lacpy_work, LAPACK_COL_MAJOR, uplo, m, n, scaled.data,
                              (int)a.ld, expected.data, (int)b.ld);
                    } else {
                        assert_success(
                            TYPED(p, tegula_, laset, uplo, m, n, alpha, beta, b.data, b.ld));
                        assert_success(tegula_laset(NULL, uplo, alpha, beta, wrap(t, 14, 5)));
                        TYPED(p, LAPACKE_, laset_work, LAPACK_COL_MAJOR, uplo, m, n, alpha, beta,
                              expected.data, (int)b.ld);
                    }
                    unwrap();
                    assert_untouched(b, expected, 0);
                    assert_untouched(t, expected, 0);
                }
            }
}

static void geadd_and_symmetrize(void)
{
    set_number("tile", 16);
    FOR_PRECISIONS(p)
        FOR_LETTERS(trans, "NTC") {
            const struct array a = converted(p, op(trans, random_array(p, M, N))),
                               b = random_array(p, M, N), x = copy_of(b), y = filled(p, M, N, NAN);
            const double complex alpha = random_scalar(p), beta = random_scalar(p);
            assert_success(
                TYPED(p, tegula_, geadd, trans, M, N, alpha, a.data, a.ld, beta, x.data, x.ld));
            assert_success(tegula_geadd(NULL, trans, alpha, wrap(a, 9, 13), 0, wrap(y, 14, 5)));
            unwrap();
            assert_close(x, combination(alpha, op(trans, a), beta, b), 1);
            assert_close(y, combination(alpha, op(trans, a), 0, b), 1);
            FOR_LETTERS(uplo, trans == 'N' ? "" : "LU") {
                const struct array s = random_array(p, M, M), expected = mirror(uplo, trans, s),
                                   t = copy_of(s);
                assert_success(TYPED(p, tegula_, symmetrize, uplo, trans, M, s.data, s.ld));
                assert_success(tegula_symmetrize(NULL, uplo, trans, wrap(t, 14, 5)));
                unwrap();
                assert_same(s, expected);
                assert_same(t, expected);
            }
        }
}

static void conversions(void)
{
    FOR_PRECISIONS(from)
        FOR_PRECISIONS(to) {
            const struct array a = random_array(from, M, N), b = filled(to, M, N, 9);
            const bool loses = complex_letter(from) && !complex_letter(to);
            assert_status(tegula_convert(NULL, wrap(a, 9, 13), wrap(b, 14, 5)), loses ? -3 : 0);
            unwrap();
            assert_same(b, loses ? filled(to, M, N, 9) : converted(to, a));
        }
    const struct array d = random_array('D', M, N), z = random_array('Z', M, N),
                       s = filled('S', M, N, 0), c = filled('C', M, N, 0);
    const struct array rounded_d = converted('S', d), rounded_z = converted('C', z);
    set_number("tile", 16);
    assert_success(tegula_dlag2s(M, N, d.data, d.ld, s.data, s.ld));
    assert_success(tegula_slag2d(M, N, s.data, s.ld, d.data, d.ld));
    assert_success(tegula_zlag2c(M, N, z.data, z.ld, c.data, c.ld));
    assert_success(tegula_clag2z(M, N, c.data, c.ld, z.data, z.ld));
    assert_same(d, rounded_d);
    assert_same(z, rounded_z);
    set(z, 30, 20, -1e39 * I);
    assert_refused(tegula_zlag2c(M, N, z.data, z.ld, c.data, c.ld), 1, "too large");
}

static void random_entries_depend_on_seed_and_position_alone(void)
{
    FOR_PRECISIONS(p) {
        const struct array whole = filled(p, 90, 90, 0), part = filled(p, M, N, 0),
                           other = filled(p, M, N, 0);
        const struct array spd = filled(p, 90, 90, 0), again = copy_of(spd);
        assert_success(tegula_set("tile", NULL)); /* these two run on this thread */
        assert_success(TYPED(p, tegula_, random, 7, 90, 90, whole.data, whole.ld));
        assert_success(TYPED(p, tegula_, random_positive_definite, 7, 90, spd.data, spd.ld));
        assert_success(tegula_random(NULL, 7, wrap(part, 9, 13)));
        assert_success(tegula_random(NULL, 8, wrap(other, 9, 13)));
        assert_success(tegula_random_positive_definite(NULL, 7, wrap(again, 31, 17)));
        unwrap();
        assert_same(part, block_of(whole, 0, 0, M, N));
        assert_same(again, spd);
        assert_same(spd, op('C', spd));
        assert_true(get(other, 0, 0) != get(part, 0, 0));
        assert_success(
            TYPED(p, LAPACKE_, potrf_work, LAPACK_COL_MAJOR, 'L', 90, spd.data, (int)spd.ld));
        double sum = 0, squares = 0;
        for (int k = 0; k < 90 * 90; k++) {
            const double x = creal(get(whole, k % 90, k / 90));
            assert_below(fabs(x), 0.5);
            sum += x, squares += x * x;
        }
        assert_below(fabs(sum / 8100) + fabs(squares / 8100 - 1.0 / 12), 0.015);
    }
}

static int clear_on_cpu(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda,
                        void *calls)
{
    (void)row, (void)col;
    for (int64_t j = 0; j < n; j++)
        memset((double *)a + j * lda, 0, (size_t)m * sizeof(double));
    ((atomic_int *)calls)[0]++;
    return 0;
}

static int clear_on_gpu(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda,
                        void *calls, void *stream)
{
    (void)row, (void)col, (void)m, (void)n, (void)a, (void)lda, (void)stream;
    ((atomic_int *)calls)[1]++;
    int status = 0;
#ifdef HAVE_CUDA
    for (int64_t j = 0; j < n && !status; j++)
        status = cudaMemsetAsync((double *)a + j * lda, 0, (size_t)m * sizeof(double), stream);
#endif
    return status;
}

static void maps_run_in_the_graph(void)
{
    for (int with_cuda = 0; with_cuda < 2; with_cuda++) {
        const struct array a = filled('D', 50, 50, 1);
        atomic_int calls[2] = {0};
        double length = 0;
        tegula_sequence *seq = NULL;
        tegula_matrix *tiles = wrap(a, 10, 10);
        assert_success(tegula_sequence_create(&seq));
        assert_success(tegula_lascal(seq, 'G', 2, tiles));
        assert_success(tegula_map(seq, 'L', TEGULA_WRITE, tiles, clear_on_cpu,
                                  with_cuda ? clear_on_gpu : NULL, calls));
        assert_success(tegula_lange(seq, 'F', tiles, &length));
        assert_success(tegula_sequence_destroy(seq));
        assert_below(fabs(length * length - 10 * 100 * 4), 1e-9);
        assert_int_equal(calls[0] + calls[1], 15);
        assert_int_equal(calls[1], with_cuda && placement_has_gpu() ? 15 : 0);
    }
}

static const struct test tests[] = {
    EVERYWHERE(lacpy_laset_and_lascal),
    EVERYWHERE(geadd_and_symmetrize),
    ON_EACH_DEVICE(conversions),
    EVERYWHERE(random_entries_depend_on_seed_and_position_alone),
    ON_EACH_DEVICE(maps_run_in_the_graph),
    {0},
};

const struct suite entrywise_suite = {"entrywise", tests, NULL};
