/* Each kernel alone, against reference arithmetic. */
#include "tests/support/tasks.h"

static void check_gemm(char p, const char trans[3], int64_t m, int64_t n, int64_t k)
{
    describe("%c %.3s %d x %d x %d", p, trans, (int)m, (int)n, (int)k);
    const struct array a = random_array(p, m, k), b = random_array(p, k, n),
                       c = random_array(p, m, n);
    const struct array out = stored_as(trans[2], c), original = copy_of(out);
    const double complex alpha = random_scalar(p), beta = random_scalar(p);
    const struct tally before = tasks_so_far();
    task_gemm(begin_tasks(), alpha, tile(trans[0], stored_as(trans[0], a)),
              tile(trans[1], stored_as(trans[1], b)), beta, tile(trans[2], out));
    assert_success(finish_tasks());
    assert_tasks(before, 1);
    assert_close(out, op(trans[2], combination(alpha, product(a, b), beta, c)), k);
    assert_untouched(out, original, 'G');
}

static void gemm_kernel(void)
{
    static const char flags[][4] = {"NNN", "NTN", "NCN", "TNN", "TTN", "TCN", "CNN",
                                    "CTN", "CCN", "CNC", "NCC", "CCC", "NTT"};
    FOR_PRECISIONS(p) {
        for (int f = 0; f < COUNT_OF(flags); f++) {
            check_gemm(p, flags[f], 37, 20, 45);
            check_gemm(p, flags[f], 37, 1, 45);
            check_gemm(p, flags[f], 1, 20, 1);
        }
    }
}

static void check_rank_k(char p, bool hermitian, char uplo, char trans_a, char trans_c)
{
    describe("%c hermitian %d %c %c %c", p, hermitian, uplo, trans_a, trans_c);
    const struct array a = random_array(p, 41, 18), c = random_positive_definite(p, 41);
    const struct array out = stored_as(trans_c, c);
    const char stored_uplo = (char)(trans_c == 'N' ? uplo : 'L' + 'U' - uplo);
    spoil_other_triangle(out, stored_uplo);
    const struct array original = copy_of(out);
    const double complex alpha = hermitian ? -1.5 : random_scalar(p),
                         beta = hermitian ? 0.5 : random_scalar(p);
    const struct tally before = tasks_so_far();
    task_rank_k(begin_tasks(), hermitian, uplo, alpha, tile(trans_a, stored_as(trans_a, a)), beta,
                tile(trans_c, out));
    assert_success(finish_tasks());
    assert_tasks(before, 1);
    const struct array expected =
        op(trans_c, combination(alpha, product(a, op(hermitian ? 'C' : 'T', a)), beta, c));
    assert_close(converted(p, triangle(stored_uplo, 'N', out)),
                 triangle(stored_uplo, 'N', expected), 18);
    assert_untouched(out, original, stored_uplo);
}

static void rank_k_kernel(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(uplo, "LU") {
            FOR_LETTERS(trans_a, "NC")
                FOR_LETTERS(trans_c, "NC")
                    check_rank_k(p, true, uplo, trans_a, trans_c);
            FOR_LETTERS(trans_a, "NT")
                FOR_LETTERS(trans_c, "NT")
                    check_rank_k(p, false, uplo, trans_a, trans_c);
        }
}

static void check_trsm(char p, char side, char uplo, char diag, const char trans[2], int64_t order,
                       int64_t count)
{
    describe("%c %c%c%c %.2s %d x %d", p, side, uplo, diag, trans, (int)order, (int)count);
    const struct array a = random_dominant(p, order), t = triangle(uplo, diag, a);
    const struct array b =
        side == 'L' ? random_array(p, order, count) : random_array(p, count, order);
    const struct array out = stored_as(trans[1], b);
    const double complex alpha = count == 1 ? 1 : random_scalar(p);
    spoil_other_triangle(a, uplo);
    const struct tally before = tasks_so_far();
    task_trsm(begin_tasks(), side, uplo, diag, alpha, tile(trans[0], stored_as(trans[0], a)),
              tile(trans[1], out));
    assert_success(finish_tasks());
    assert_tasks(before, 1);
    const struct array x = stored_as(trans[1], out), scaled_b = combination(alpha, b, 0, b);
    if (side == 'L')
        assert_solves(t, x, scaled_b);
    else
        assert_solves(op('T', t), stored_as('T', x), op('T', scaled_b));
}

static void trsm_kernel(void)
{
    static const char flags[][3] = {"NN", "TN", "CN", "NC", "CC"};
    FOR_PRECISIONS(p)
        FOR_LETTERS(side, "LR")
            FOR_LETTERS(uplo, "LU")
                FOR_LETTERS(diag, "NU") {
                    for (int f = 0; f < COUNT_OF(flags); f++) {
                        check_trsm(p, side, uplo, diag, flags[f], 45, 7);
                        check_trsm(p, side, uplo, diag, flags[f], 33, 1);
                    }
                    check_trsm(p, side, uplo, diag, flags[random_below(COUNT_OF(flags))], 270,
                               131); /* the GPU recurses */
                }
}

static void potrf_kernel(void)
{
    static const int64_t orders[] = {1, 2, 33, 64, 200, 530};
    FOR_PRECISIONS(p)
        FOR_LETTERS(trans, "NC") {
            for (int k = 0; k < COUNT_OF(orders); k++) {
                describe("%c %c %d", p, trans, (int)orders[k]);
                const char uplo = trans == 'N' ? 'L' : 'U';
                const struct array a = random_positive_definite(p, orders[k]), out = copy_of(a);
                spoil_other_triangle(out, uplo);
                const struct array original = copy_of(out);
                const struct tally before = tasks_so_far();
                task_potrf(begin_tasks(), tile(trans, out), 0);
                assert_success(finish_tasks());
                assert_tasks(before, 1);
                const struct array l = op(trans, triangle(uplo, 'N', out));
                assert_close(a, product(l, op('C', l)), orders[k]);
                assert_untouched(out, original, uplo);
            }
        }
}

static void copy_kernel(void)
{
    FOR_PRECISIONS(p)
        FOR_LETTERS(uplo, "LUG")
            FOR_LETTERS(trans, "NTC") {
                describe("%c %c %c", p, uplo, trans);
                const struct array a = random_array(p, 70, 39), b = random_array(p, 70, 39),
                                   original = copy_of(b);
                const struct tally before = tasks_so_far();
                task_entrywise(begin_tasks(), (struct entry_rule){ENTRY_COPY, .region.uplo = uplo},
                               tile(trans, stored_as(trans, a)), tile('N', b));
                assert_success(finish_tasks());
                assert_tasks(before, 1);
                assert_true(relative_error(triangle(uplo, 'N', b), triangle(uplo, 'N', a), 1) == 0);
                assert_untouched(b, original, uplo);
            }
}

static const struct test tests[] = {
    ON_EACH_DEVICE(gemm_kernel),  ON_EACH_DEVICE(rank_k_kernel), ON_EACH_DEVICE(trsm_kernel),
    ON_EACH_DEVICE(potrf_kernel), ON_EACH_DEVICE(copy_kernel),   {0},
};

const struct suite codelets_suite = {"codelets", tests, NULL};
