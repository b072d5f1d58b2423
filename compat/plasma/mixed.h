/* The solvers in mixed precision. routines.c has it included for each precision. */
#ifdef PLASMA_JOIN_MIXED

int PLASMA_MIXED(gesv)(int N, int NRHS, PLASMA_S *A, int LDA, int *IPIV, PLASMA_S *B, int LDB,
                       PLASMA_S *X, int LDX, int *ITER)
{
    int64_t iter = 0;
    const int status = ON_ARRAYS(PLASMA_JOIN_MIXED(tegula_, gesv)(N, NRHS, A, LDA, IPIV, B, LDB, X,
                                                                  LDX, ITER ? &iter : NULL));
    return with_count(status, iter, ITER);
}
TILE_FORMS(PLASMA_MIXED(gesv_Tile), PLASMA_MIXED(gesv_Tile_Async),
           solve_by_mixed_lu(s, A, IPIV, B, X, ITER), PLASMA_desc *A, int *IPIV, PLASMA_desc *B,
           PLASMA_desc *X, int *ITER)

int PLASMA_MIXED(posv)(PLASMA_enum uplo, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_S *B,
                       int LDB, PLASMA_S *X, int LDX, int *ITER)
{
    int64_t iter = 0;
    const int status = ON_ARRAYS(PLASMA_JOIN_MIXED(tegula_, posv)(
        flag(uplo), N, NRHS, A, LDA, B, LDB, X, LDX, ITER ? &iter : NULL));
    return with_count(status, iter, ITER);
}
TILE_FORMS(PLASMA_MIXED(posv_Tile), PLASMA_MIXED(posv_Tile_Async),
           solve_by_mixed_cholesky(s, uplo, A, B, X, ITER), PLASMA_enum uplo, PLASMA_desc *A,
           PLASMA_desc *B, PLASMA_desc *X, int *ITER)

int PLASMA_MIXED(ungesv)(PLASMA_enum trans, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_S *B,
                         int LDB, PLASMA_S *X, int LDX, int *ITER)
{
    return PLASMA_MIXED(ungesv_Tile)(trans, ARRAY(A, N, N, LDA), NULL, ARRAY(B, N, NRHS, LDB),
                                     ARRAY(X, N, NRHS, LDX), ITER);
}
TILE_FORMS(PLASMA_MIXED(ungesv_Tile), PLASMA_MIXED(ungesv_Tile_Async),
           ((void)T, solve_with_checks(s, trans, A, B, X, ITER)), PLASMA_enum trans, PLASMA_desc *A,
           PLASMA_desc *T, PLASMA_desc *B, PLASMA_desc *X, int *ITER)

#endif
