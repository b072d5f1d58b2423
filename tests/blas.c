/* The BLAS, over their flags and ragged tiles, against sums formed by OpenBLAS's zgemm. Each case
 * runs at the array level, and again at the tile level with unequal tilings. */
#include "tests/support/memories.h"

enum { M = 37, N = 22, K = 29, TILE = 16 };

static struct array operand(char p, char trans, int64_t rows, int64_t cols)
{
    return trans == 'N' ? random_array(p, rows, cols) : random_array(p, cols, rows);
}

/* An output for each level, and what both should become within `uplo`. */
struct outputs {
    struct array original, array, tiles;
    struct tally before;
};

static struct outputs outputs_like(struct array c)
{
    set_number("tile", TILE);
    return (struct outputs){c, copy_of(c), copy_of(c), tasks_so_far()};
}

static void assert_outputs(struct outputs out, char uplo, struct array expected)
{
    unwrap();
    assert_ran_as_placed(out.before);
    for (int level = 0; level < 2; level++) {
        const struct array c = level ? out.tiles : out.array;
        assert_close(converted(c.precision, triangle(uplo, 'N', c)), triangle(uplo, 'N', expected),
                     M);
        assert_untouched(c, out.original, uplo);
    }
}

static void gemm(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(ta, "NTC")
            FOR_LETTERS(tb, "NTC") {
                describe("%c %c %c", p, ta, tb);
                const struct array a = operand(p, ta, M, K), b = operand(p, tb, K, N);
                const struct outputs c = outputs_like(random_array(p, M, N));
                const double complex alpha = random_scalar(p), beta = random_scalar(p);
                assert_success(TYPED(p, tegula_, gemm, ta, tb, M, N, K, alpha, a.data, a.ld, b.data,
                                     b.ld, beta, c.array.data, c.array.ld));
                assert_success(tegula_gemm(NULL, ta, tb, alpha, wrap(a, 10, 13), wrap(b, 20, 7),
                                           beta, wrap(c.tiles, 15, 21)));
                assert_outputs(c, 'G',
                               combination(alpha, product(op(ta, a), op(tb, b)), beta, c.original));
            }
}

static void symm_and_hemm(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(kind, "TC")
            FOR_LETTERS(side, "LR")
                FOR_LETTERS(uplo, "LU") {
                    describe("%c %c %c %c", p, kind, side, uplo);
                    const struct array a = side == 'L' ? random_array(p, M, M)
                                                       : random_array(p, N, N),
                                       b = random_array(p, M, N);
                    const struct outputs c = outputs_like(random_array(p, M, N));
                    const double complex alpha = random_scalar(p), beta = random_scalar(p);
                    spoil_other_triangle(a, uplo);
                    if (kind == 'T')
                        assert_success(TYPED(p, tegula_, symm, side, uplo, M, N, alpha, a.data,
                                             a.ld, b.data, b.ld, beta, c.array.data, c.array.ld));
                    else
                        assert_success(TYPED_PAIR(p, tegula_, symm, hemm, side, uplo, M, N, alpha,
                                                  a.data, a.ld, b.data, b.ld, beta, c.array.data,
                                                  c.array.ld));
                    assert_success((kind == 'T' ? tegula_symm : tegula_hemm)(
                        NULL, side, uplo, alpha, wrap(a, 10, 13), wrap(b, 20, 7), beta,
                        wrap(c.tiles, 15, 21)));
                    const struct array whole = mirror(uplo, kind, a);
                    assert_outputs(c, 'G',
                                   combination(alpha,
                                               side == 'L' ? product(whole, b) : product(b, whole),
                                               beta, c.original));
                }
}

static void a_large_diagonal_tile(void)
{
    enum { ORDER = 1100 };
    set_number("tile", ORDER);
    FOR_LETTERS(side, "LR")
        FOR_LETTERS(uplo, "LU") {
            describe("%c %c", side, uplo);
            const int64_t m = side == 'L' ? ORDER : 1, n = side == 'L' ? 1 : ORDER;
            const struct array a = random_array('C', ORDER, ORDER), b = random_array('C', m, n),
                               old = random_array('C', m, n), c = copy_of(old);
            const struct tally before = tasks_so_far();
            spoil_other_triangle(a, uplo);
            assert_success(
                tegula_chemm(side, uplo, m, n, 2 * I, a.data, a.ld, b.data, b.ld, 3, c.data, c.ld));
            assert_ran_as_placed(before);
            const struct array whole = mirror(uplo, 'C', a);
            assert_close(
                c, combination(2 * I, side == 'L' ? product(whole, b) : product(b, whole), 3, old),
                ORDER);
        }
}

static void check_rank_updates(char p, char kind, char uplo, char trans)
{
    describe("%c %c %c %c", p, kind, uplo, trans);
    const bool hermitian = kind == 'C';
    const struct array a = operand(p, trans, M, K), b = operand(p, trans, M, K),
                       given = random_array(p, M, M), old = mirror(uplo, kind, given);
    const double complex alpha = random_scalar(p), beta = hermitian ? 0.5 : random_scalar(p),
                         one_alpha = hermitian ? -1.5 : alpha;
    spoil_other_triangle(given, uplo);
    struct outputs c = outputs_like(given);
    assert_success(hermitian ? TYPED_PAIR(p, tegula_, syrk, herk, uplo, trans, M, K, one_alpha,
                                          a.data, a.ld, beta, c.array.data, c.array.ld)
                             : TYPED(p, tegula_, syrk, uplo, trans, M, K, one_alpha, a.data, a.ld,
                                     beta, c.array.data, c.array.ld));
    assert_success((hermitian ? tegula_herk : tegula_syrk)(
        NULL, uplo, trans, one_alpha, wrap(a, 10, 13), beta, wrap(c.tiles, 15, 21)));
    assert_outputs(
        c, uplo, combination(one_alpha, product(op(trans, a), op(kind, op(trans, a))), beta, old));
    c = outputs_like(given);
    assert_success(hermitian
                       ? TYPED_PAIR(p, tegula_, syr2k, her2k, uplo, trans, M, K, alpha, a.data,
                                    a.ld, b.data, b.ld, beta, c.array.data, c.array.ld)
                       : TYPED(p, tegula_, syr2k, uplo, trans, M, K, alpha, a.data, a.ld, b.data,
                               b.ld, beta, c.array.data, c.array.ld));
    assert_success((hermitian ? tegula_her2k : tegula_syr2k)(
        NULL, uplo, trans, alpha, wrap(a, 10, 13), wrap(b, 20, 7), beta, wrap(c.tiles, 15, 21)));
    const struct array half = product(op(trans, a), op(kind, op(trans, b)));
    assert_outputs(
        c, uplo,
        combination(1, combination(alpha, half, hermitian ? conj(alpha) : alpha, op(kind, half)),
                    beta, old));
}

static void rank_updates(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(kind, "TC")
            FOR_LETTERS(uplo, "LU") {
                check_rank_updates(p, kind, uplo, 'N');
                check_rank_updates(p, kind, uplo, kind);
            }
}

static void trmm_and_trsm(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(side, "LR")
            FOR_LETTERS(uplo, "LU")
                FOR_LETTERS(trans, "NTC")
                    FOR_LETTERS(diag, "NU") {
                        describe("%c %c %c %c %c", p, side, uplo, trans, diag);
                        const struct array a = random_dominant(p, side == 'L' ? M : N),
                                           t = op(trans, triangle(uplo, diag, a)),
                                           x = random_array(p, M, N);
                        const struct array b = side == 'L' ? product(t, x) : product(x, t);
                        const double complex alpha = random_scalar(p);
                        spoil_other_triangle(a, uplo);
                        for (int64_t k = 0; k < a.rows && diag == 'U'; k++)
                            set(a, k, k, NAN);
                        struct outputs c = outputs_like(x);
                        assert_success(TYPED(p, tegula_, trmm, side, uplo, trans, diag, M, N, alpha,
                                             a.data, a.ld, c.array.data, c.array.ld));
                        assert_success(tegula_trmm(NULL, side, uplo, trans, diag, alpha,
                                                   wrap(a, 10, 13), wrap(c.tiles, 15, 21)));
                        assert_outputs(c, 'G', combination(alpha, b, 0, b));
                        c = outputs_like(converted(p, b));
                        assert_success(TYPED(p, tegula_, trsm, side, uplo, trans, diag, M, N, alpha,
                                             a.data, a.ld, c.array.data, c.array.ld));
                        assert_success(tegula_trsm(NULL, side, uplo, trans, diag, alpha,
                                                   wrap(a, 10, 13), wrap(c.tiles, 15, 21)));
                        assert_outputs(c, 'G', combination(alpha, x, 0, x));
                    }
}

/* Memory that holds x as a BLAS vector, with NaN between the entries. */
static struct array spread(struct array x, int64_t increment)
{
    const struct array memory = filled(x.precision, x.rows * llabs(increment), 1, NAN);
    for (int64_t i = 0; i < x.rows; i++)
        set(memory, (increment > 0 ? i : x.rows - 1 - i) * llabs(increment), 0, get(x, i, 0));
    return memory;
}

static struct array gathered(struct array memory, int64_t increment)
{
    const struct array x = filled(memory.precision, memory.rows / llabs(increment), 1, 0);
    for (int64_t i = 0; i < x.rows; i++)
        set(x, i, 0, get(memory, (increment > 0 ? i : x.rows - 1 - i) * llabs(increment), 0));
    assert_untouched(memory, spread(x, increment), 0);
    return x;
}

static void check_vectors(char p, char trans, char uplo, int64_t incx, int64_t incy)
{
    describe("%c %c %c %d %d", p, trans, uplo, (int)incx, (int)incy);
    const struct array a = operand(p, trans, M, N), s = random_dominant(p, M),
                       x = random_array(p, M, 1), y = random_array(p, M, 1);
    const struct array short_x = block_of(x, 0, 0, N, 1),
                       out[] = {spread(y, incy), spread(y, incy), spread(y, incy)};
    const double complex alpha = random_scalar(p), beta = random_scalar(p);
    const void *in = spread(x, incx).data;
    assert_success(TYPED(p, tegula_, gemv, trans, a.rows, a.cols, alpha, a.data, a.ld,
                         spread(short_x, incx).data, incx, beta, out[0].data, incy));
    assert_close(gathered(out[0], incy),
                 combination(alpha, product(op(trans, a), short_x), beta, y), M);
    spoil_other_triangle(s, uplo);
    assert_success(trans == 'C' ? TYPED_PAIR(p, tegula_, symv, hemv, uplo, M, alpha, s.data, s.ld,
                                             in, incx, beta, out[1].data, incy)
                                : TYPED(p, tegula_, symv, uplo, M, alpha, s.data, s.ld, in, incx,
                                        beta, out[1].data, incy));
    assert_close(gathered(out[1], incy),
                 combination(alpha, product(mirror(uplo, trans == 'C' ? 'C' : 'T', s), x), beta, y),
                 M);
    const char diag = incx > 0 ? 'N' : 'U';
    assert_success(TYPED(p, tegula_, trsv, uplo, trans, diag, M, s.data, s.ld, out[2].data, incy));
    assert_solves(op(trans, triangle(uplo, diag, s)), gathered(out[2], incy), y);
}

static void trsm_with_few_and_many_columns(void)
{
    enum { ORDER = 170 };
    set_number("tile", 4000);
    FOR_PRECISIONS(p)
        FOR_LETTERS(uplo, "LU")
            for (int64_t count = 37; count < 4000; count *= 57) {
                const struct array a = random_dominant(p, ORDER), b = random_array(p, ORDER, count),
                                   x = copy_of(b), y = converted(p, op('C', b));
                assert_success(TYPED(p, tegula_, trsm, 'L', uplo, 'N', 'N', ORDER, count, 1, a.data,
                                     a.ld, x.data, x.ld));
                assert_success(TYPED(p, tegula_, trsm, 'R', uplo, 'C', 'U', count, ORDER, 1, a.data,
                                     a.ld, y.data, y.ld));
                assert_solves(triangle(uplo, 'N', a), x, b);
                assert_solves(triangle(uplo, 'U', a), converted(p, op('C', y)), b);
            }
}

static void symv_on_large_tiles(void)
{
    enum { ORDER = 700 };
    set_number("tile", 390);
    FOR_PRECISIONS(p)
        FOR_LETTERS(uplo, "LU") {
            const struct array a = random_array(p, ORDER, ORDER), x = random_array(p, ORDER, 1),
                               y = filled(p, ORDER, 1, NAN);
            spoil_other_triangle(a, uplo);
            assert_success(TYPED_PAIR(p, tegula_, symv, hemv, uplo, ORDER, 1, a.data, a.ld, x.data,
                                      1, 0, y.data, 1));
            assert_close(y, product(mirror(uplo, 'C', a), x), ORDER);
        }
}

/* The GPU takes such a tile in squares. Small integers make every sum exact. */
static void symv_on_a_huge_tile(void)
{
    enum { ORDER = 16500 };
    need_real_cuda();
    set_number("tile", ORDER);
    const struct array a = filled('S', ORDER, ORDER, NAN), x = filled('S', ORDER, 1, 0),
                       y = filled('S', ORDER, 1, NAN), expected = filled('S', ORDER, 1, 0);
    float *entries = a.data, *factors = x.data, *sums = expected.data;
    for (int i = 0; i < ORDER; i++)
        factors[i] = (float)(i % 5);
    for (int j = 0; j < ORDER; j++)
        for (int i = 0; i < ORDER; i++) {
            entries[i + j * a.ld] = (float)((i + j + abs(i - j) / 9) % 7);
            sums[i] += entries[i + j * a.ld] * factors[j];
        }
    FOR_LETTERS(uplo, "LU") {
        assert_success(tegula_ssymv(uplo, ORDER, 1, a.data, a.ld, x.data, 1, 0, y.data, 1));
        assert_true(tasks_so_far().gpu > 0);
        assert_memory_equal(y.data, sums, ORDER * sizeof *sums);
    }
}

static void vectors(void)
{
    set_number("tile", TILE);
    FOR_PRECISIONS(p)
        FOR_LETTERS(trans, "NTC")
            FOR_LETTERS(uplo, "LU") {
                check_vectors(p, trans, uplo, 1, 1);
                check_vectors(p, trans, uplo, -1, 3);
                check_vectors(p, trans, uplo, 2, -2);
            }
}

/* A GPU has other kernels for these than for small tiles. */
static void long_vectors(void)
{
    set_number("tile", 30000);
    FOR_PRECISIONS(p) {
        for (int64_t n = 128; n <= 171; n += 43) {
            const int64_t m = n == 128 ? 20011 : 16384;
            const double complex alpha = random_scalar(p), beta = n == 128 ? 0 : random_scalar(p);
            const struct array a = random_array(p, m, n), x = random_array(p, n, 1),
                               y = random_array(p, m, 1),
                               out = beta == 0 ? filled(p, m, 1, NAN) : copy_of(y);
            assert_success(TYPED(p, tegula_, gemv, 'N', m, n, alpha, a.data, a.ld, x.data, 1, beta,
                                 out.data, 1));
            assert_close(out, combination(alpha, product(a, x), beta, y), n);
        }
        FOR_LETTERS(trans, "NTC")
            FOR_LETTERS(uplo, "LU")
                for (int k = 0; k < 3; k++) {
                    const int64_t n = (int64_t[]){129, 256, 423}[k];
                    const char diag = "NUN"[k];
                    describe("%c %c %c %d", p, trans, uplo, (int)n);
                    const struct array t = converted(p, combination(1.0 / (double)n,
                                                                    random_array(p, n, n), 2,
                                                                    identity(p, n))),
                                       b = random_array(p, n, 1), x = copy_of(b);
                    spoil_other_triangle(t, uplo);
                    assert_success(
                        TYPED(p, tegula_, trsv, uplo, trans, diag, n, t.data, t.ld, x.data, 1));
                    assert_solves(op(trans, triangle(uplo, diag, t)), x, b);
                }
    }
}

static void a_rank_update_with_long_sums(void)
{
    enum { ORDER = 9, TERMS = 70001 };
    set_number("tile", TERMS);
    FOR_LETTERS(p, "SD")
        FOR_LETTERS(trans, "NT") {
            const char uplo = trans == 'N' ? 'L' : 'U';
            const double beta = p == 'S' ? 0 : 1000;
            const struct array a = operand(p, trans, ORDER, TERMS),
                               given = random_array(p, ORDER, ORDER), c = copy_of(given);
            assert_success(TYPED(p, tegula_, syrk, uplo, trans, ORDER, TERMS, -2, a.data, a.ld,
                                 beta, c.data, c.ld));
            assert_untouched(c, given, uplo);
            assert_close(converted(p, triangle(uplo, 'N', c)),
                         triangle(uplo, 'N',
                                  combination(-2, product(op(trans, a), op('T', op(trans, a))),
                                              beta, given)),
                         100);
        }
}

static void zeros_ignore_what_they_multiply(void)
{
    FOR_PRECISIONS(p) {
        for (int64_t n = 1; n <= N; n += N - 1) {
            const struct array a = random_array(p, M, K), b = random_array(p, K, n),
                               nans = filled(p, M, M, NAN);
            const struct array c = filled(p, M, n, NAN), ones = filled(p, M, n, 1),
                               square = copy_of(nans);
            set_number("tile", n == 1 ? 64 : TILE);
            assert_success(TYPED(p, tegula_, gemm, 'N', 'N', M, n, K, 1, a.data, a.ld, b.data, b.ld,
                                 0, c.data, c.ld));
            assert_close(c, product(a, b), K);
            assert_success(TYPED(p, tegula_, gemm, 'N', 'N', M, n, 0, 1, NULL, M, NULL, 1, 2,
                                 ones.data, ones.ld));
            assert_same(ones, filled(p, M, n, 2));
            assert_success(TYPED(p, tegula_, gemm, 'N', 'N', M, n, K, 0, nans.data, nans.ld,
                                 nans.data, nans.ld, 2, ones.data, ones.ld));
            assert_same(ones, filled(p, M, n, 4));
            assert_success(TYPED(p, tegula_, trsm, 'L', 'L', 'N', 'N', M, n, 0, nans.data, nans.ld,
                                 ones.data, ones.ld));
            assert_true(one_norm(ones) == 0);
            assert_success(TYPED(p, tegula_, syrk, 'U', 'N', M, K, 1, a.data, a.ld, 0, square.data,
                                 square.ld));
            assert_close(converted(p, mirror('U', 'T', square)), product(a, op('T', a)), K);
        }
    }
}

static void a_long_inner_dimension_is_split(void)
{
    assert_success(tegula_finalize());
    assert_success(tegula_set("cpus", "4"));
    const struct array a = random_array('Z', 10, 400), c = random_positive_definite('Z', 10),
                       x = copy_of(c), y = copy_of(c);
    set_number("tile", 10);
    const struct tally before = tasks_so_far();
    const int status =
        tegula_zgemm('N', 'C', 10, 10, 400, 2, a.data, a.ld, a.data, a.ld, 3, x.data, x.ld) ||
        tegula_zherk('L', 'N', 10, 400, 2, a.data, a.ld, 3, y.data, y.ld);
    const struct tally after = tasks_so_far();
    assert_success(tegula_finalize());
    assert_success(tegula_set("cpus", NULL));
    assert_success(status);
    assert_true(after.cpu + after.gpu - before.cpu - before.gpu >=
                2 * (int64_t)(40 + 2)); /* sums of partial results too */
    assert_close(x, combination(2, product(a, op('C', a)), 3, c), 400);
    assert_close(mirror('L', 'C', y), x, 400);
}

static void bad_arguments(void)
{
    const struct array a = random_array('D', 4, 3), c = random_array('D', 4, 4),
                       z = random_array('Z', 4, 4);
    tegula_matrix *tall = wrap(a, 0, 0), *square = wrap(c, 0, 0), *complex_square = wrap(z, 0, 0);
    assert_refused(tegula_dgemm('N', 'X', 4, 4, 3, 1, a.data, a.ld, a.data, a.ld, 0, c.data, c.ld),
                   -2, "trans is 'X'");
    assert_refused(tegula_dgemm('N', 'T', 4, 4, 3, 1, a.data, a.ld, a.data, 3, 0, c.data, c.ld),
                   -10, "ldb is 3");
    assert_refused(tegula_dgemv('N', 4, 3, 1, a.data, a.ld, c.data, 0, 0, c.data, 1), -8, "incx");
    assert_refused(tegula_zherk('L', 'T', 4, 4, 1, z.data, z.ld, 0, z.data, z.ld), -2,
                   "letters NC");
    assert_refused(tegula_gemm(NULL, 'N', 'N', 1, tall, tall, 0, square), -6, "op(B) is 4 x 3");
    assert_refused(tegula_gemm(NULL, 'N', 'T', I, tall, tall, 0, square), -4, "imaginary");
    assert_refused(tegula_gemm(NULL, 'N', 'N', 1, square, square, 0, square), -8, "overlaps");
    assert_refused(tegula_herk(NULL, 'L', 'N', 1, complex_square, I, wrap(copy_of(z), 0, 0)), -6,
                   "imaginary");
}

static const struct test tests[] = {
    EVERYWHERE(gemm),
    EVERYWHERE(symm_and_hemm),
    ON_EACH_DEVICE(a_large_diagonal_tile),
    EVERYWHERE(rank_updates),
    EVERYWHERE(trmm_and_trsm),
    ON_EACH_DEVICE(vectors),
    ON_EACH_DEVICE(long_vectors),
    ON_EACH_DEVICE(a_rank_update_with_long_sums),
    ON_EACH_DEVICE(symv_on_large_tiles),
    GPU_TEST(symv_on_a_huge_tile),
    ON_EACH_DEVICE(trsm_with_few_and_many_columns),
    EVERYWHERE(zeros_ignore_what_they_multiply),
    TEST(a_long_inner_dimension_is_split),
    TEST(bad_arguments),
    {0},
};

const struct suite blas_suite = {"blas", tests, NULL};
