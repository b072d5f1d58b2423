/* Programs in PLASMA's style. */
#include "tests/support/arrays.h"

#include <plasma/core_blas.h>

enum { N = 37, M = 50, NRHS = 5, NB = 16 };

#define LD(a) (a).data, (int)(a).ld

static PLASMA_desc *in_tiles(struct array a)
{
    PLASMA_desc *A = NULL;
    const int m = (int)a.rows, n = (int)a.cols,
              type =
                  PlasmaRealFloat + 2 * complex_letter(a.precision) + !single_letter(a.precision);
    assert_success(PLASMA_Desc_Create(&A, test_memory((size_t)m * n * size_of_entry(a.precision)),
                                      type, NB, NB, NB * NB, m, n, 0, 0, m, n));
    on_test_end(free, A);
    assert_success(PLASMA_Lapack_to_Tile(LD(a), A));
    return A;
}

static struct array from_tiles(PLASMA_desc *A)
{
    const struct array a = filled("SDCZ"[A->dtyp - PlasmaRealFloat], A -> m, A -> n, NAN);
    assert_success(PLASMA_Tile_to_Lapack(A, LD(a)));
    return a;
}

static void tile_layout(void)
{
    const struct array a = random_array('D', M, N);
    const PLASMA_desc *A = in_tiles(a);
    const double *mat = A->mat;
    assert_true(A->mt == 4 && A->nt == 3 && mat[256 + 1] == get(a, 17, 0) &&
                mat[48 * 32 + 2] == get(a, 48, 1));
    assert_true(mat[M * 32 + NB * 5] == get(a, 16, 32) && mat[M * N - 1] == get(a, M - 1, N - 1));
    assert_true(lapack_const(PlasmaConjTrans) == 'C' && lapack_const(PlasmaRight) == 'R' &&
                lapack_const(PlasmaInfNorm) == 'I');
}

static void solvers_on_arrays(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = random_positive_definite(p, N), b = random_array(p, N, NRHS);
        const struct array f[] = {copy_of(a), copy_of(a), copy_of(a)},
                           x[] = {copy_of(b), copy_of(b), copy_of(b), copy_of(b), copy_of(b)};
        PLASMA_desc *L = NULL;
        int *ipiv = NULL;
        assert_success(TYPED(p, PLASMA_Alloc_Workspace_, gesv_incpiv, N, &L, &ipiv));
        assert_success(TYPED(p, PLASMA_, posv, PlasmaUpper, N, NRHS, LD(f[0]), LD(x[0])) ||
                       TYPED(p, PLASMA_, gesv, N, NRHS, LD(f[1]), ipiv, LD(x[1])));
        assert_success(TYPED(p, PLASMA_, gesv_incpiv, N, NRHS, LD(f[2]), L, ipiv, LD(x[2])));
        assert_success(
            TYPED(p, PLASMA_, getrs_incpiv, PlasmaNoTrans, N, NRHS, LD(f[2]), L, ipiv, LD(x[3])));
        assert_success(TYPED(p, PLASMA_, trsmpl, N, NRHS, LD(f[2]), L, ipiv, LD(x[4])));
        assert_success(TYPED(p, PLASMA_, trsm, PlasmaLeft, PlasmaUpper, PlasmaNoTrans,
                             PlasmaNonUnit, N, NRHS, 1, LD(f[2]), LD(x[4])));
        for (int k = 0; k < COUNT_OF(x); k++)
            assert_solves(a, x[k], b);
        free(L);
        free(ipiv);
    }
    assert_success(PLASMA_Finalize());
}

static void qr_and_lq_with_one_workspace(void)
{
    PLASMA_desc *T = NULL;
    assert_success(PLASMA_Alloc_Workspace_zgels(M, N, &T));
    const struct array a = random_array('Z', M, N), f = copy_of(a), q = filled('Z', M, N, NAN),
                       c = copy_of(a);
    assert_success(PLASMA_zgeqrf(M, N, LD(f), T) || PLASMA_zungqr(M, N, N, LD(f), T, LD(q)) ||
                   PLASMA_zunmqr(PlasmaLeft, PlasmaConjTrans, M, N, N, LD(f), T, LD(c)));
    assert_close(a, product(q, triangle('U', 'N', block_of(f, 0, 0, N, N))), M);
    assert_close(c, triangle('U', 'N', f), M);
    const struct array wide = random_array('D', N, M), g = copy_of(wide),
                       b = random_array('D', M, NRHS), x = copy_of(b),
                       rows = filled('D', N, M, NAN);
    assert_success(PLASMA_dgels(PlasmaNoTrans, N, M, NRHS, LD(g), T, LD(x)) ||
                   PLASMA_dorglq(N, M, N, LD(g), T, LD(rows)));
    assert_solves(wide, x, block_of(b, 0, 0, N, NRHS));
    assert_close(wide, product(triangle('L', 'N', block_of(g, 0, 0, N, N)), rows), M);
    assert_success(PLASMA_Dealloc_Handle_Tile(&T));
}

static void an_asynchronous_sequence(void)
{
    const struct array a = random_array('S', N, N), b = random_array('S', N, NRHS),
                       again = copy_of(b);
    PLASMA_desc *A = in_tiles(a), *B = in_tiles(b), *swapped = in_tiles(b);
    PLASMA_sequence *sequence = NULL;
    PLASMA_request request = PLASMA_REQUEST_INITIALIZER;
    const struct tally before = tasks_so_far();
    int ipiv[N];
    float norm = 0, rcond = 0;
    assert_success(PLASMA_Sequence_Create(&sequence));
    PLASMA_slange_Tile_Async(PlasmaOneNorm, A, &norm, sequence, &request);
    PLASMA_sgetrf_Tile_Async(A, ipiv, sequence, &request);
    PLASMA_sgetrs_Tile_Async(PlasmaNoTrans, A, ipiv, B, sequence, &request);
    assert_success(PLASMA_Sequence_Wait(sequence) || sequence->status ||
                   PLASMA_Sequence_Destroy(sequence));
    assert_ran_as_placed(before);
    assert_solves(a, from_tiles(B), b);
    assert_below(fabs(norm / one_norm(a) - 1), 1e-5);
    assert_success(PLASMA_slaswp_Tile(swapped, 2, 30, ipiv, -1) ||
                   PLASMA_slaswp(NRHS, LD(again), 2, 30, ipiv, -1));
    assert_same(from_tiles(swapped), again);
    assert_success(PLASMA_sgecon_Tile(PlasmaOneNorm, A, norm, &rcond) ||
                   PLASMA_sgetri_Tile(A, ipiv));
    assert_below(fabs(log(rcond * norm * one_norm(from_tiles(A)))), 2);
}

static void generators_and_products(void)
{
    const struct array a = filled('Z', N, N, NAN), b = filled('Z', N, NRHS, NAN);
    PLASMA_desc *A = in_tiles(a), *C = in_tiles(b);
    assert_success(PLASMA_zplghe(N, N, LD(a), 5) || PLASMA_zplghe_Tile(N, A, 5) ||
                   PLASMA_zplrnt(N, NRHS, LD(b), 6));
    assert_same(from_tiles(A), a);
    assert_same(a, op('C', a));
    assert_success(PLASMA_zhemm_Tile(PlasmaLeft, PlasmaLower, 2 * I, A, in_tiles(b), 0, C));
    assert_close(from_tiles(C), combination(2 * I, product(a, b), 0, b), N);
    assert_below(fabs(PLASMA_zlanhe_Tile(PlasmaInfNorm, PlasmaUpper, A) /
                          PLASMA_zlange(PlasmaOneNorm, N, N, LD(a)) -
                      1),
                 1e-14);
    assert_success(PLASMA_zpotrf_Tile(PlasmaLower, A));
}

static void failures(void)
{
    PLASMA_desc *A = in_tiles(filled('D', 3, 3, 1));
    PLASMA_sequence *sequence = NULL;
    PLASMA_request request = PLASMA_REQUEST_INITIALIZER;
    int ipiv[3] = {0};
    assert_status(PLASMA_dpotrf(PlasmaLeft + 40, 3, A->mat, 3), -1);
    assert_status(PLASMA_dpotrf_Tile(PlasmaLower, NULL), PLASMA_ERR_ILLEGAL_VALUE);
    assert_status(PLASMA_dgetrf_Tile(in_tiles(filled('D', 3, 3, 1)), ipiv), 2);
    assert_int_equal(ipiv[2], 3);
    assert_success(PLASMA_Sequence_Create(&sequence) ||
                   PLASMA_dpotrf_Tile_Async(PlasmaLower, A, sequence, &request) ||
                   PLASMA_Sequence_Wait(sequence));
    assert_status(sequence->status, 2);
    assert_status(PLASMA_dpotri_Tile_Async(PlasmaLower, A, sequence, &request),
                  PLASMA_ERR_SEQUENCE_FLUSHED);
    assert_success(PLASMA_Sequence_Destroy(sequence));
}

static const struct test tests[] = {
    TEST(tile_layout),
    TEST(solvers_on_arrays),
    TEST(qr_and_lq_with_one_workspace),
    EVERYWHERE(an_asynchronous_sequence),
    TEST(generators_and_products),
    TEST(failures),
    {0},
};

const struct suite plasma_suite = {"plasma", tests, NULL};
