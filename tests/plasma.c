/* Programs in PLASMA's style. */
#include "tests/support/spectra.h"

#include <lapacke.h>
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

static void solvers_in_mixed_precision(void)
{
    const struct array a = random_positive_definite('D', N), b = random_array('D', N, NRHS),
                       z = random_positive_definite('Z', N), c = random_array('Z', N, NRHS);
    const struct array x[] = {copy_of(b), copy_of(b), copy_of(b)};
    PLASMA_desc *Z = in_tiles(z), *C = in_tiles(c), *X[] = {in_tiles(c), in_tiles(c), in_tiles(c)};
    int ipiv[N] = {0}, iter[6] = {0};
    assert_success(PLASMA_dsgesv(N, NRHS, LD(a), ipiv, LD(b), LD(x[0]), &iter[0]));
    assert_success(PLASMA_dsposv(PlasmaUpper, N, NRHS, LD(a), LD(b), LD(x[1]), &iter[1]));
    assert_success(PLASMA_dsungesv(PlasmaNoTrans, N, NRHS, LD(a), LD(b), LD(x[2]), &iter[2]));
    ipiv[N - 1] = 0;
    assert_success(PLASMA_zcgesv_Tile(Z, ipiv, C, X[0], &iter[3]));
    assert_success(PLASMA_zcposv_Tile(PlasmaLower, Z, C, X[1], &iter[4]));
    assert_success(PLASMA_zcungesv_Tile(PlasmaNoTrans, Z, NULL, C, X[2], &iter[5]));
    assert_int_equal(ipiv[N - 1], N);
    for (int k = 0; k < 3; k++) {
        assert_solves(a, x[k], b);
        assert_solves(z, from_tiles(X[k]), c);
        assert_true(k == 2 || (iter[k] > 0 && iter[3 + k] > 0));
    }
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
        assert_success(TYPED(p, PLASMA_, posv, PlasmaUpper, N, NRHS, LD(f[0]), LD(x[0])));
        assert_success(TYPED(p, PLASMA_, gesv, N, NRHS, LD(f[1]), ipiv, LD(x[1])));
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
    assert_success(PLASMA_zgeqrf(M, N, LD(f), T));
    assert_success(PLASMA_zungqr(M, N, N, LD(f), T, LD(q)));
    assert_success(PLASMA_zunmqr(PlasmaLeft, PlasmaConjTrans, M, N, N, LD(f), T, LD(c)));
    assert_close(a, product(q, triangle('U', 'N', block_of(f, 0, 0, N, N))), M);
    assert_close(c, triangle('U', 'N', f), M);
    const struct array wide = random_array('D', N, M), g = copy_of(wide),
                       b = random_array('D', M, NRHS), x = copy_of(b),
                       rows = filled('D', N, M, NAN);
    assert_success(PLASMA_dgels(PlasmaNoTrans, N, M, NRHS, LD(g), T, LD(x)));
    assert_success(PLASMA_dorglq(N, M, N, LD(g), T, LD(rows)));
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
    PLASMA_slange_Tile_Async(PlasmaMaxNorm, B, &norm, sequence, &request); /* the later one wins */
    PLASMA_slange_Tile_Async(PlasmaOneNorm, A, &norm, sequence, &request);
    PLASMA_sgetrf_Tile_Async(A, ipiv, sequence, &request);
    PLASMA_sgetrs_Tile_Async(PlasmaNoTrans, A, ipiv, B, sequence, &request);
    assert_success(PLASMA_Sequence_Wait(sequence));
    assert_success(sequence->status);
    assert_success(PLASMA_Sequence_Destroy(sequence));
    assert_ran_as_placed(before);
    assert_solves(a, from_tiles(B), b);
    assert_below(fabs(norm / one_norm(a) - 1), 1e-5);
    assert_success(PLASMA_slaswp_Tile(swapped, 2, 30, ipiv, -1));
    assert_success(PLASMA_slaswp(NRHS, LD(again), 2, 30, ipiv, -1));
    assert_same(from_tiles(swapped), again);
    assert_success(PLASMA_sgecon_Tile(PlasmaOneNorm, A, norm, &rcond));
    assert_success(PLASMA_sgetri_Tile(A, ipiv));
    assert_below(fabs(log(rcond * norm * one_norm(from_tiles(A)))), 2);
}

static void generators_and_products(void)
{
    const struct array a = filled('Z', N, N, NAN), b = filled('Z', N, NRHS, NAN);
    PLASMA_desc *A = in_tiles(a), *C = in_tiles(b);
    assert_success(PLASMA_zplghe(N, N, LD(a), 5));
    assert_success(PLASMA_zplghe_Tile(N, A, 5));
    assert_success(PLASMA_zplrnt(N, NRHS, LD(b), 6));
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

/* The _Tile forms are the asynchronous ones and a wait. */
static void products_in_both_forms(void)
{
    const struct array a = random_dominant('Z', N), b = random_array('Z', N, M),
                       c = random_array('Z', N, M), d = random_array('Z', N, M),
                       s = random_array('Z', N, N);
    const double complex alpha = 2 - I, beta = 0.5 * I;
    PLASMA_desc *A = in_tiles(a), *B = in_tiles(b), *D = in_tiles(d), *X = NULL;
    struct array x;
    /* Each leaves its result in x, and in X. */
#define CHECK(before, on_arrays, on_tiles, part, expected)                                         \
    (x = copy_of(before), X = in_tiles(before), assert_success(on_arrays),                         \
     assert_success(on_tiles), assert_close(part(x), part(expected), M),                           \
     assert_close(part(from_tiles(X)), part(expected), M))
#define LOWER(a) triangle('L', 'N', a)
    CHECK(c,
          PLASMA_zgemm(PlasmaConjTrans, PlasmaNoTrans, N, M, N, alpha, LD(a), LD(b), beta, LD(x)),
          PLASMA_zgemm_Tile(PlasmaConjTrans, PlasmaNoTrans, alpha, A, B, beta, X), ,
          combination(alpha, product(op('C', a), b), beta, c));
    CHECK(c, PLASMA_zsymm(PlasmaLeft, PlasmaUpper, N, M, alpha, LD(a), LD(b), beta, LD(x)),
          PLASMA_zsymm_Tile(PlasmaLeft, PlasmaUpper, alpha, A, B, beta, X), ,
          combination(alpha, product(mirror('U', 'T', a), b), beta, c));
    CHECK(c, PLASMA_zhemm(PlasmaLeft, PlasmaLower, N, M, alpha, LD(a), LD(b), beta, LD(x)),
          PLASMA_zhemm_Tile(PlasmaLeft, PlasmaLower, alpha, A, B, beta, X), ,
          combination(alpha, product(mirror('L', 'C', a), b), beta, c));
    CHECK(s, PLASMA_zsyrk(PlasmaLower, PlasmaNoTrans, N, M, alpha, LD(b), beta, LD(x)),
          PLASMA_zsyrk_Tile(PlasmaLower, PlasmaNoTrans, alpha, B, beta, X), LOWER,
          combination(alpha, product(b, op('T', b)), beta, s));
    CHECK(s, PLASMA_zherk(PlasmaLower, PlasmaNoTrans, N, M, 2, LD(b), 3, LD(x)),
          PLASMA_zherk_Tile(PlasmaLower, PlasmaNoTrans, 2, B, 3, X), LOWER,
          combination(2, product(b, op('C', b)), 3, mirror('L', 'C', s)));
    const struct array w = product(b, op('T', d)),
                       h = combination(alpha, product(b, op('C', d)), 0, s);
    CHECK(s, PLASMA_zsyr2k(PlasmaLower, PlasmaNoTrans, N, M, alpha, LD(b), LD(d), beta, LD(x)),
          PLASMA_zsyr2k_Tile(PlasmaLower, PlasmaNoTrans, alpha, B, D, beta, X), LOWER,
          combination(alpha, combination(1, w, 1, op('T', w)), beta, s));
    CHECK(s, PLASMA_zher2k(PlasmaLower, PlasmaNoTrans, N, M, alpha, LD(b), LD(d), 3, LD(x)),
          PLASMA_zher2k_Tile(PlasmaLower, PlasmaNoTrans, alpha, B, D, 3, X), LOWER,
          combination(1, combination(1, h, 1, op('C', h)), 3, mirror('L', 'C', s)));
    const struct array tb = product(op('T', triangle('U', 'U', a)), b);
    CHECK(b,
          PLASMA_ztrmm(PlasmaLeft, PlasmaUpper, PlasmaTrans, PlasmaUnit, N, M, alpha, LD(a), LD(x)),
          PLASMA_ztrmm_Tile(PlasmaLeft, PlasmaUpper, PlasmaTrans, PlasmaUnit, alpha, A, X), ,
          combination(alpha, tb, 0, b));
    CHECK(tb,
          PLASMA_ztrsm(PlasmaLeft, PlasmaUpper, PlasmaTrans, PlasmaUnit, N, M, alpha, LD(a), LD(x)),
          PLASMA_ztrsm_Tile(PlasmaLeft, PlasmaUpper, PlasmaTrans, PlasmaUnit, alpha, A, X), ,
          combination(alpha, b, 0, b));
    CHECK(filled('Z', N, M, 0), PLASMA_zlacpy(PlasmaUpper, N, M, LD(b), LD(x)),
          PLASMA_zlacpy_Tile(PlasmaUpper, B, X), , triangle('U', 'N', b));
    CHECK(s, PLASMA_zlaset(PlasmaUpperLower, N, N, 3, 4, LD(x)),
          PLASMA_zlaset_Tile(PlasmaUpperLower, 3, 4, X), ,
          combination(1, identity('Z', N), 3, filled('Z', N, N, 1)));
    const double norm = one_norm(mirror('U', 'T', a));
    assert_below(fabs(PLASMA_zlansy(PlasmaOneNorm, PlasmaUpper, N, LD(a)) - norm) +
                     fabs(PLASMA_zlansy_Tile(PlasmaInfNorm, PlasmaUpper, A) - norm),
                 1e-13 * norm);
}

static void factors_serve_both_forms(void)
{
    const struct array a = random_positive_definite('C', N), b = random_array('C', N, NRHS),
                       one = identity('C', N), l = copy_of(a), lu = copy_of(a), x = copy_of(b),
                       y = copy_of(b);
    PLASMA_desc *X = in_tiles(b), *Y = in_tiles(b), *Z = in_tiles(b);
    const float norm = (float)one_norm(a);
    float rcond[4] = {0};
    int ipiv[N];
    assert_success(PLASMA_cpotrf(PlasmaLower, N, LD(l)));
    assert_success(PLASMA_cgesv_Tile(in_tiles(a), ipiv, Z));
    assert_success(PLASMA_cgetrf(N, N, LD(lu), ipiv));
    PLASMA_desc *L = in_tiles(l), *LU = in_tiles(lu), *T = in_tiles(l);
    assert_success(PLASMA_cpotrs(PlasmaLower, N, NRHS, LD(l), LD(x)));
    assert_success(PLASMA_cpotrs_Tile(PlasmaLower, L, X));
    assert_success(PLASMA_cgetrs(PlasmaTrans, N, NRHS, LD(lu), ipiv, LD(y)));
    assert_success(PLASMA_cgetrs_Tile(PlasmaTrans, LU, ipiv, Y));
    assert_solves(a, x, b), assert_solves(a, from_tiles(X), b), assert_solves(a, from_tiles(Z), b);
    assert_solves(op('T', a), y, b), assert_solves(op('T', a), from_tiles(Y), b);
    assert_success(PLASMA_cpocon(PlasmaLower, N, LD(l), norm, &rcond[0]));
    assert_success(PLASMA_cpocon_Tile(PlasmaLower, L, norm, &rcond[1]));
    assert_success(PLASMA_cgecon(PlasmaOneNorm, N, LD(lu), norm, &rcond[2]));
    assert_success(PLASMA_cgecon_Tile(PlasmaInfNorm, LU, norm, &rcond[3]));
    const struct array factor = triangle('L', 'N', l), t = copy_of(l);
    assert_success(PLASMA_ctrtri(PlasmaLower, PlasmaNonUnit, N, LD(t)));
    assert_success(PLASMA_ctrtri_Tile(PlasmaLower, PlasmaNonUnit, T));
    assert_success(PLASMA_cpotri(PlasmaLower, N, LD(l)));
    assert_success(PLASMA_cpotri_Tile(PlasmaLower, L));
    assert_success(PLASMA_cgetri(N, LD(lu), ipiv));
    assert_close(one, product(factor, triangle('L', 'N', t)), N),
        assert_close(one, product(factor, triangle('L', 'N', from_tiles(T))), N);
    assert_solves(a, lu, one), assert_close(lu, mirror('L', 'C', l), N),
        assert_close(lu, mirror('L', 'C', from_tiles(L)), N);
    for (int k = 0; k < COUNT_OF(rcond); k++)
        assert_below(fabs(log(rcond[k] * norm * one_norm(lu))), 2);
}

static void solves_from_reflectors(void)
{
    PLASMA_desc *T = NULL;
    const struct array a = random_array('D', M, N), f = copy_of(a), x = random_array('D', N, NRHS),
                       b = converted('D', product(a, x)), q = filled('D', M, 9, NAN);
    assert_success(PLASMA_Alloc_Workspace_dgeqrf(M, N, &T));
    assert_success(PLASMA_dgeqrf(M, N, LD(f), T));
    assert_success(PLASMA_dgeqrs(M, N, NRHS, LD(f), T, LD(b)));
    assert_success(PLASMA_dorgqr(M, 9, 9, LD(f), T, LD(q)));
    assert_close(block_of(b, 0, 0, N, NRHS), x, (int64_t)M * N);
    assert_close(block_of(a, 0, 0, M, 9), product(q, triangle('U', 'N', block_of(f, 0, 0, 9, 9))),
                 M);
    const struct array wide = converted('D', op('T', a)), g = copy_of(wide),
                       c = random_array('D', M, NRHS), y = copy_of(c), l = copy_of(wide);
    assert_success(PLASMA_dgelqf(N, M, LD(g), T));
    assert_success(PLASMA_dgelqs(N, M, NRHS, LD(g), T, LD(y)));
    assert_success(PLASMA_dormlq(PlasmaRight, PlasmaTrans, N, M, N, LD(g), T, LD(l)));
    assert_solves(wide, y, block_of(c, 0, 0, N, NRHS));
    assert_close(l, triangle('L', 'N', g), M);
    assert_success(PLASMA_Dealloc_Handle_Tile(&T));
}

static void calls_on_one_memory_keep_their_order(void)
{
    const struct array a = random_array('D', M, N), between = filled('D', M, N, NAN);
    PLASMA_desc *A = in_tiles(a), *B = in_tiles(between), *part = NULL, *other = NULL;
    PLASMA_sequence *sequence = NULL;
    PLASMA_request request = PLASMA_REQUEST_INITIALIZER;
    assert_success(PLASMA_Sequence_Create(&sequence));
    assert_success(PLASMA_Desc_Create(&part, A->mat, A->dtyp, NB, NB, NB * NB, M, N, NB, NB, 3, 1));
    assert_success(PLASMA_Desc_Create(&other, A->mat, A->dtyp, 8, 8, 64, M, N, 0, 0, M, N));
    assert_success(PLASMA_dlaset_Tile_Async(PlasmaUpperLower, 7, 7, part, sequence, &request));
    assert_success(PLASMA_dTile_to_Lapack_Async(A, LD(between), sequence, &request));
    assert_success(PLASMA_dLapack_to_Tile_Async(LD(between), B, sequence, &request));
    assert_success(PLASMA_Sequence_Wait(sequence));
    for (int i = NB; i < NB + 3; i++)
        set(a, i, NB, 7);
    assert_same(from_tiles(B), a);
    assert_success(PLASMA_dplrnt_Tile_Async(A, 1, sequence, &request));
    assert_status(PLASMA_dplrnt_Tile_Async(other, 1, sequence, &request), PLASMA_ERR_ILLEGAL_VALUE);
    assert_success(PLASMA_Sequence_Destroy(sequence));
    assert_success(PLASMA_Desc_Destroy(&part));
    assert_success(PLASMA_Desc_Destroy(&other));
}

static void calls_in_other_sequences_keep_their_order(void)
{
    const struct array a = random_array('D', N, N), b = random_array('D', N, NRHS),
                       x = filled('D', N, NRHS, NAN);
    PLASMA_desc *A = in_tiles(a), *B = in_tiles(b);
    PLASMA_sequence *first = NULL, *second = NULL;
    PLASMA_request request = PLASMA_REQUEST_INITIALIZER;
    int ipiv[N] = {0};
    assert_success(PLASMA_Sequence_Create(&first));
    assert_success(PLASMA_Sequence_Create(&second));
    assert_success(PLASMA_dgetrf_Tile_Async(A, ipiv, first, &request));
    assert_success(PLASMA_dgetrs_Tile_Async(PlasmaNoTrans, A, ipiv, B, second, &request));
    assert_solves(a, from_tiles(B), b);
    assert_success(PLASMA_dTile_to_Lapack_Async(B, LD(x), first, &request));
    const double norm = PLASMA_dlange(PlasmaOneNorm, N, NRHS, LD(x));
    assert_below(fabs(norm / one_norm(from_tiles(B)) - 1), 1e-14);
    assert_true(first && second && !first->status && !second->status);
    assert_success(PLASMA_Sequence_Destroy(first));
    assert_success(PLASMA_Sequence_Destroy(second));
}

/* Far fewer tasks run than the descriptor has tiles. The last row makes A singular. */
static void small_tiles_are_copied_into_large_ones(void)
{
    enum { SIZE = 9 * NB + 5 };
    const struct array a = random_array('Z', SIZE, SIZE);
    for (int j = 0; j < SIZE; j++)
        set(a, SIZE - 1, j, 0);
    PLASMA_desc *A = in_tiles(a);
    const struct array f = copy_of(a);
    int ipiv[SIZE], expected[SIZE];
    set_number("tile", 5 * NB + 3);
    const struct tally before = tasks_so_far();
    assert_status(PLASMA_zgetrf_Tile(A, ipiv), SIZE);
    assert_below((double)(tasks_so_far().cpu + tasks_so_far().gpu - before.cpu - before.gpu),
                 A->mt * A->nt);
    assert_status(LAPACKE_zgetrf(LAPACK_COL_MAJOR, SIZE, SIZE, LD(f), expected), SIZE);
    assert_memory_equal(ipiv, expected, sizeof ipiv);
    set_number("tile", NB);
    assert_close(from_tiles(A), f, SIZE);
}

static void failures(void)
{
    PLASMA_desc *A = in_tiles(filled('D', 3, 3, 1)), *L = NULL;
    PLASMA_sequence *sequence = NULL;
    PLASMA_request request = PLASMA_REQUEST_INITIALIZER;
    int ipiv[3] = {0};
    assert_status(PLASMA_dpotrf(PlasmaLeft + 40, 3, A->mat, 3), -1);
    assert_status(PLASMA_dpotrf_Tile(PlasmaLower, NULL), PLASMA_ERR_ILLEGAL_VALUE);
    assert_status(PLASMA_dgetrf_Tile(A, NULL), PLASMA_ERR_ILLEGAL_VALUE);
    assert_status(PLASMA_dgesv_Tile(A, ipiv, NULL), PLASMA_ERR_ILLEGAL_VALUE);
    assert_success(PLASMA_Alloc_Workspace_dgesv_incpiv(3, &L, NULL));
    assert_status(PLASMA_dgesv_incpiv_Tile(A, L, ipiv, NULL), PLASMA_ERR_ILLEGAL_VALUE);
    assert_success(PLASMA_Dealloc_Handle_Tile(&L));
    assert_same(from_tiles(A), filled('D', 3, 3, 1));
    assert_status(PLASMA_dgetrf_Tile(in_tiles(filled('D', 3, 3, 1)), ipiv), 2);
    assert_int_equal(ipiv[2], 3);
    assert_success(PLASMA_Sequence_Create(&sequence));
    assert_success(PLASMA_dpotrf_Tile_Async(PlasmaLower, A, sequence, &request));
    assert_success(PLASMA_Sequence_Wait(sequence));
    assert_status(sequence->status, 2);
    assert_status(PLASMA_dpotri_Tile_Async(PlasmaLower, A, sequence, &request),
                  PLASMA_ERR_SEQUENCE_FLUSHED);
    assert_success(PLASMA_Sequence_Destroy(sequence));
}

static void eigenproblems_in_both_forms(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = random_hermitian(p, N), reference = reference_values(a),
                           w = filled(real_letter(p), N, 1, 7), q = filled(p, N, N, 0);
        const struct array copy = copy_of(a),
                           b = converted(p, combination(4, identity(p, N), 0, a)),
                           factor = copy_of(b);
        PLASMA_desc *T = NULL, *Q = in_tiles(q), *A = in_tiles(a);
        int found = 0;
        assert_success(TYPED_PAIR(p, PLASMA_Alloc_Workspace_, syevd, heevd, N, N, &T));
        assert_success(TYPED_PAIR(p, PLASMA_, syevr_Tile, heevr_Tile, PlasmaVec, PlasmaIvec,
                                  PlasmaUpper, in_tiles(a), 0, 0, 2, 4, 0, &found, w.data, T,
                                  LD(q)));
        assert_true(found == 3 && get(w, 3, 0) == 7);
        assert_values(block_of(w, 0, 0, 3, 1), reference, 1);
        assert_eigenpairs(a, block_of(w, 0, 0, 3, 1), block_of(q, 0, 0, N, 3));
        assert_success(TYPED_PAIR(p, PLASMA_, syevd, heevd, PlasmaVec, PlasmaLower, N, LD(copy),
                                  w.data, T, LD(q)));
        assert_eigenpairs(a, w, q);
        assert_success(TYPED_PAIR(p, PLASMA_, syev_Tile, heev_Tile, PlasmaNoVec, PlasmaLower,
                                  in_tiles(a), w.data, T, NULL, 1));
        assert_values(w, reference, 0);

        const struct array quarter = combination(0.25, a, 0, a), again = copy_of(a);
        assert_success(TYPED_PAIR(p, PLASMA_, sygvd_Tile, hegvd_Tile, 1, PlasmaVec, PlasmaLower,
                                  in_tiles(a), in_tiles(b), w.data, T, Q));
        assert_eigenpairs(quarter, w, converted(p, combination(2, from_tiles(Q), 0, q)));
        assert_success(TYPED_PAIR(p, PLASMA_, sygv, hegv, 1, PlasmaVec, PlasmaUpper, N, LD(again),
                                  LD(factor), w.data, T, LD(q)));
        assert_eigenpairs(quarter, w, converted(p, combination(2, q, 0, q)));
        assert_success(
            TYPED_PAIR(p, PLASMA_, sygst_Tile, hegst_Tile, 1, PlasmaUpper, A, in_tiles(factor)));
        assert_close(converted(p, mirror('U', 'C', from_tiles(A))), quarter, N);
        assert_success(PLASMA_Dealloc_Handle_Tile(&T));
    }
}

static void a_reduction_and_then_stedc(void)
{
    const struct array a = random_hermitian('C', N), q = filled('C', N, N, 0),
                       d = filled('S', N, 1, 0), e = copy_of(d);
    PLASMA_desc *A = in_tiles(a);
    PLASMA_sequence *s = NULL;
    PLASMA_request request = PLASMA_REQUEST_INITIALIZER;
    assert_success(PLASMA_Sequence_Create(&s));
    assert_success(PLASMA_chetrd_Tile_Async(PlasmaVec, PlasmaLower, A, d.data, e.data, NULL, LD(q),
                                            s, &request));
    assert_success(PLASMA_cstedc_Async(PlasmaVec, N, d.data, e.data, LD(q), s, &request));
    assert_success(PLASMA_Sequence_Destroy(s));
    assert_eigenpairs(a, d, q);
}

static void the_svd_in_both_forms(void)
{
    FOR_PRECISIONS(p) {
        const struct array a = random_array(p, M, N), copy = copy_of(a),
                           s = filled(real_letter(p), N, 1, 0), e = copy_of(s),
                           u = filled(p, M, M, 0), vt = filled(p, N, N, 0),
                           b = filled('D', M, N, 0);
        PLASMA_desc *T = NULL;
        assert_success(TYPED(p, PLASMA_Alloc_Workspace_, gesdd, M, N, &T));
        assert_success(TYPED(p, PLASMA_, gesvd, PlasmaVec, PlasmaVec, M, N, LD(copy), s.data, T,
                             LD(u), LD(vt)));
        assert_svd(a, s, u, vt);
        assert_success(TYPED(p, PLASMA_, gebrd_Tile, PlasmaVec, PlasmaVec, in_tiles(a), s.data,
                             e.data, T, LD(u), LD(vt)));
        for (int k = 0; k < 2 * N - 1; k++)
            set(b, k / 2, (k + 1) / 2, get(k % 2 ? e : s, k / 2, 0));
        assert_close(a, product(product(u, b), vt), M);
        assert_success(TYPED(p, PLASMA_, gesdd_Tile, PlasmaVec, PlasmaVec, in_tiles(a), s.data, T,
                             LD(u), LD(vt)));
        assert_svd(a, s, u, vt);
        assert_success(PLASMA_Dealloc_Handle_Tile(&T));
    }
}

static void sums_scaling_and_triangles(void)
{
    const struct array a = random_array('Z', N, M), b = random_array('Z', M, N), x = copy_of(b),
                       y = copy_of(b), sum = combination(2 * I, op('C', a), 3, b),
                       s = random_array('Z', N, N), square = copy_of(s);
    PLASMA_desc *A = in_tiles(a), *B = in_tiles(b), *S = in_tiles(s);
    assert_success(PLASMA_zgeadd(PlasmaConjTrans, M, N, 2 * I, LD(a), 3, LD(x)));
    assert_success(PLASMA_zgeadd_Tile(PlasmaConjTrans, 2 * I, A, 3, B));
    assert_close(x, sum, 1);
    assert_close(from_tiles(B), sum, 1);
    assert_success(PLASMA_ztradd(PlasmaLower, PlasmaConjTrans, M, N, 2 * I, LD(a), 3, LD(y)));
    assert_close(triangle('L', 'N', y), triangle('L', 'N', sum), 1);
    assert_same(triangle('U', 'U', y), triangle('U', 'U', b));
    assert_success(PLASMA_zlascal(PlasmaUpperLower, M, N, 2, LD(x)));
    assert_success(PLASMA_zlascal_Tile(PlasmaUpperLower, 2, B));
    assert_close(x, combination(2, sum, 0, sum), 1);
    assert_close(from_tiles(B), x, 1);
    const struct array u = triangle('U', 'N', s);
    assert_below(
        fabs(PLASMA_zlantr(PlasmaOneNorm, PlasmaUpper, PlasmaNonUnit, N, N, LD(s)) / one_norm(u) -
             1),
        1e-14);
    assert_below(
        fabs(PLASMA_zlantr_Tile(PlasmaOneNorm, PlasmaUpper, PlasmaNonUnit, S) / one_norm(u) - 1),
        1e-14);
    assert_success(PLASMA_zlauum(PlasmaUpper, N, LD(square)));
    assert_success(PLASMA_zlauum_Tile(PlasmaUpper, S));
    assert_close(triangle('U', 'N', square), triangle('U', 'N', product(u, op('C', u))), N);
    assert_close(from_tiles(S), square, N);
}

static void columns_are_interchanged_as_rows_are(void)
{
    const struct array a = random_array('C', M, N), rows = converted('C', op('T', a));
    PLASMA_desc *A = in_tiles(a);
    int ipiv[] = {3, N, 3, 9};
    assert_success(PLASMA_claswpc_Tile(A, 1, 4, ipiv, -1));
    assert_success(PLASMA_claswp(M, LD(rows), 1, 4, ipiv, -1));
    assert_same(from_tiles(A), op('T', rows));
    assert_success(PLASMA_claswpc(N, LD(a), 1, 4, ipiv, -1));
    assert_same(a, from_tiles(A));
}

static void qr_with_pivoting(void)
{
    const struct array a = random_array('Z', M, N), f = copy_of(a), tau = filled('Z', N, 1, 0);
    PLASMA_desc *A = in_tiles(a);
    int jpvt[N] = {0, 0, 1}, of_tiles[N];
    for (int i = 0; i < M; i++)
        set(f, i, N - 1, 9 * get(a, i, N - 1));
    const struct array given = copy_of(f), permuted = copy_of(f);
    assert_success(PLASMA_zgeqp3(M, N, LD(f), jpvt, tau.data, NULL, NULL));
    assert_int_equal(jpvt[0], N);
    for (int k = 0; k < M * N; k++)
        set(permuted, k % M, k / M, get(given, k % M, jpvt[k / M] - 1));
    const struct array r = triangle('U', 'N', block_of(f, 0, 0, N, N));
    assert_close(product(op('C', permuted), permuted), product(op('C', r), r), M);
    assert_success(PLASMA_zgeqp3_Tile(A, of_tiles, tau.data, NULL, NULL));
    assert_success(PLASMA_zgeqp3(M, N, LD(a), jpvt, tau.data, NULL, NULL));
    assert_memory_equal(jpvt, of_tiles, sizeof jpvt);
    assert_close(from_tiles(A), a, M);
}

static void lu_without_pivoting(void)
{
    enum { ORDER = 150 };
    FOR_PRECISIONS(p) {
        const struct array square = random_dominant(p, ORDER);
        const int m = p == 'S' ? 100 : ORDER, n = p == 'C' ? 70 : ORDER, k = m < n ? m : n;
        const struct array a = block_of(square, 0, 0, m, n), f = copy_of(a);
        PLASMA_desc *A = in_tiles(a);
        assert_success(TYPED(p, PLASMA_, getrf_nopiv, m, n, LD(f)));
        assert_success(TYPED(p, PLASMA_, getrf_nopiv_Tile, A));
        assert_close(a,
                     product(triangle('L', 'U', block_of(f, 0, 0, m, k)),
                             triangle('U', 'N', block_of(f, 0, 0, k, n))),
                     ORDER);
        assert_close(from_tiles(A), f, ORDER);
    }
    const struct array singular = identity('D', ORDER);
    set(singular, 100, 100, 0);
    assert_int_equal(PLASMA_dgetrf_nopiv(ORDER, ORDER, LD(singular)), 101);
}

static void routines_with_unusual_arguments(void)
{
    const struct array a = random_dominant('D', N), b = random_array('D', N, NRHS);
    PLASMA_desc *A = in_tiles(a), *L = NULL, W, *X[] = {in_tiles(b), in_tiles(b)},
                *inverses[] = {in_tiles(a), in_tiles(a)};
    PLASMA_sequence *s = NULL;
    PLASMA_request r = PLASMA_REQUEST_INITIALIZER;
    int *ipiv = NULL, *more = NULL;
    assert_success(PLASMA_Alloc_Workspace_dgetrf_incpiv_Tile(N, &L, &ipiv));
    assert_success(PLASMA_Alloc_Workspace_dgetrf_tntpiv_Tile(A, &W, &more));
    assert_success(PLASMA_Sequence_Create(&s));
    assert_success(PLASMA_dgetrf_incpiv_Tile(A, L, ipiv));
    assert_success(PLASMA_dgetrs_incpiv_Tile(A, L, ipiv, X[0]));
    PLASMA_dgetrs_incpiv_Tile_Async(A, L, ipiv, X[1], s, &r);
    PLASMA_dgetrf_tntpiv_Tile_Async(inverses[0], ipiv, &W, more, s, &r);
    PLASMA_dgetri_Tile_Async(inverses[0], ipiv, &W, s, &r);
    PLASMA_dgetrf_Tile_Async(inverses[1], ipiv, s, &r);
    PLASMA_dgetri_Tile_Async(inverses[1], ipiv, &W, s, &r);
    assert_success(PLASMA_Sequence_Wait(s) || s->status || PLASMA_Sequence_Destroy(s));
    for (int k = 0; k < 2; k++) {
        assert_solves(a, from_tiles(X[k]), b);
        assert_solves(a, from_tiles(inverses[k]), identity('D', N));
    }
    free(W.mat);
    free(more);
    assert_success(PLASMA_Dealloc_Handle((void **)&L) || PLASMA_Dealloc_Handle((void **)&ipiv));
}

static void formats_change_in_place(void)
{
    const struct array a = random_array('D', M, N);
    double *x = test_memory(sizeof(double[M * N]));
    const PLASMA_desc *A = in_tiles(a), *turned = in_tiles(converted('D', op('T', a)));
    assert_success(PLASMA_dlacpy(PlasmaUpperLower, M, N, LD(a), x, M));
    assert_success(PLASMA_dgecfi(M, N, x, PlasmaCM, 0, 0, PlasmaRRRB, 5, 4));
    assert_true(x[1] == get(a, 0, 1) && x[4] == get(a, 1, 0) && x[20] == get(a, 0, 4));
    assert_success(PLASMA_dgecfi(M, N, x, PlasmaRRRB, 5, 4, PlasmaCRRB, 7, 3));
    assert_true(x[1] == get(a, 0, 1) && x[21] == get(a, 7, 0));
    assert_success(PLASMA_dgecfi(M, N, x, PlasmaCRRB, 7, 3, PlasmaRCRB, 7, 3));
    assert_true(x[1] == get(a, 1, 0) && x[21] == get(a, 0, 3));
    assert_success(PLASMA_dgecfi(M, N, x, PlasmaRCRB, 7, 3, PlasmaRM, 0, 0));
    assert_true(x[N + 2] == get(a, 1, 2));
    assert_success(PLASMA_dgecfi(M, N, x, PlasmaRM, 0, 0, PlasmaCCRB, NB, NB));
    assert_memory_equal(x, A->mat, sizeof(double[M * N]));
    assert_success(PLASMA_dgetmi(M, N, x, PlasmaCCRB, NB, NB));
    assert_memory_equal(x, turned->mat, sizeof(double[M * N]));
    assert_int_equal(PLASMA_dgetmi(M, N, x, PlasmaCCRB, 0, NB), PLASMA_ERR_ILLEGAL_VALUE);
}

static const struct test tests[] = {
    TEST(sums_scaling_and_triangles),
    TEST(columns_are_interchanged_as_rows_are),
    TEST(qr_with_pivoting),
    TEST(lu_without_pivoting),
    TEST(routines_with_unusual_arguments),
    TEST(formats_change_in_place),
    TEST(tile_layout),
    TEST(solvers_on_arrays),
    TEST(solvers_in_mixed_precision),
    ON_EACH_DEVICE(qr_and_lq_with_one_workspace),
    EVERYWHERE(an_asynchronous_sequence),
    ON_EACH_DEVICE(generators_and_products),
    ON_EACH_DEVICE(products_in_both_forms),
    ON_EACH_DEVICE(factors_serve_both_forms),
    ON_EACH_DEVICE(solves_from_reflectors),
    EVERYWHERE(calls_on_one_memory_keep_their_order),
    ON_EACH_DEVICE(small_tiles_are_copied_into_large_ones),
    EVERYWHERE(calls_in_other_sequences_keep_their_order),
    ON_EACH_DEVICE(eigenproblems_in_both_forms),
    ON_EACH_DEVICE(a_reduction_and_then_stedc),
    ON_EACH_DEVICE(the_svd_in_both_forms),
    TEST(failures),
    {0},
};

const struct suite plasma_suite = {"plasma", tests, NULL};
