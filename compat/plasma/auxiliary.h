/* plasma_auxiliary.h's routines of one precision. routines.c has it included for each. */

int PLASMA_NAME(geadd)(PLASMA_enum trans, int M, int N, PLASMA_S alpha, PLASMA_S *A, int LDA,
                       PLASMA_S beta, PLASMA_S *B, int LDB)
{
    return ON_ARRAYS(TEGULA(geadd)(flag(trans), M, N, alpha, A, LDA, beta, B, LDB));
}
TILE_FORMS(PLASMA_NAME(geadd_Tile), PLASMA_NAME(geadd_Tile_Async),
           tegula_geadd(queue_of(s), flag(trans), alpha, matrix_of(s, A), beta, matrix_of(s, B)),
           PLASMA_enum trans, PLASMA_S alpha, PLASMA_desc *A, PLASMA_S beta, PLASMA_desc *B)

int PLASMA_NAME(tradd)(PLASMA_enum uplo, PLASMA_enum trans, int M, int N, PLASMA_S alpha,
                       PLASMA_S *A, int LDA, PLASMA_S beta, PLASMA_S *B, int LDB)
{
    return PLASMA_NAME(tradd_Tile)(
        uplo, trans, alpha, trans == PlasmaNoTrans ? ARRAY(A, M, N, LDA) : ARRAY(A, N, M, LDA),
        beta, ARRAY(B, M, N, LDB));
}
TILE_FORMS(PLASMA_NAME(tradd_Tile), PLASMA_NAME(tradd_Tile_Async),
           add_triangle(s, uplo, trans, alpha, A, beta, B), PLASMA_enum uplo, PLASMA_enum trans,
           PLASMA_S alpha, PLASMA_desc *A, PLASMA_S beta, PLASMA_desc *B)

int PLASMA_NAME(lascal)(PLASMA_enum uplo, int M, int N, PLASMA_S alpha, PLASMA_S *A, int LDA)
{
    return ON_ARRAYS(TEGULA(lascal)(flag(uplo), M, N, alpha, A, LDA));
}
TILE_FORMS(PLASMA_NAME(lascal_Tile), PLASMA_NAME(lascal_Tile_Async),
           tegula_lascal(queue_of(s), flag(uplo), alpha, matrix_of(s, A)), PLASMA_enum uplo,
           PLASMA_S alpha, PLASMA_desc *A)

PLASMA_R PLASMA_NAME(lantr)(PLASMA_enum norm, PLASMA_enum uplo, PLASMA_enum diag, int M, int N,
                            PLASMA_S *A, int LDA)
{
    PLASMA_R value = 0;
    const int status =
        ON_ARRAYS(TEGULA(lantr)(flag(norm), flag(uplo), flag(diag), M, N, A, LDA, &value));
    return status ? (PLASMA_R)status : value;
}
NORM_FORMS(PLASMA_NAME(lantr_Tile), PLASMA_NAME(lantr_Tile_Async),
           tegula_lantr(queue_of(s), flag(norm), flag(uplo), flag(diag), matrix_of(s, A),
                        RESULT(value)),
           PLASMA_enum norm, PLASMA_enum uplo, PLASMA_enum diag, PLASMA_desc *A)

int PLASMA_NAME(lauum)(PLASMA_enum uplo, int N, PLASMA_S *A, int LDA)
{
    return ON_ARRAYS(TEGULA(lauum)(flag(uplo), N, A, LDA));
}
TILE_FORMS(PLASMA_NAME(lauum_Tile), PLASMA_NAME(lauum_Tile_Async),
           tegula_lauum(queue_of(s), flag(uplo), matrix_of(s, A)), PLASMA_enum uplo, PLASMA_desc *A)

int PLASMA_NAME(laswpc)(int N, PLASMA_S *A, int LDA, int K1, int K2, const int *IPIV, int INCX)
{
    return PLASMA_NAME(laswpc_Tile)(ARRAY(A, LDA, N, LDA), K1, K2, IPIV, INCX);
}
TILE_FORMS(PLASMA_NAME(laswpc_Tile), PLASMA_NAME(laswpc_Tile_Async),
           interchange(s, true, A, K1, K2, IPIV, INCX), PLASMA_desc *A, int K1, int K2,
           const int *IPIV, int INCX)

int PLASMA_NAME(getrf_nopiv)(int M, int N, PLASMA_S *A, int LDA)
{
    return PLASMA_NAME(getrf_nopiv_Tile)(ARRAY(A, M, N, LDA));
}
TILE_FORMS(PLASMA_NAME(getrf_nopiv_Tile), PLASMA_NAME(getrf_nopiv_Tile_Async),
           factor_unpivoted(s, A), PLASMA_desc *A)

/* Partial pivoting is a tournament of one round. */
int PLASMA_NAME(getrf_tntpiv)(int M, int N, PLASMA_S *A, int LDA, int *IPIV)
{
    return PLASMA_NAME(getrf)(M, N, A, LDA, IPIV);
}

int PLASMA_NAME(getrf_tntpiv_Tile)(PLASMA_desc *A, int *IPIV)
{
    return PLASMA_NAME(getrf_Tile)(A, IPIV);
}

int PLASMA_NAME(getrf_tntpiv_Tile_Async)(PLASMA_desc *A, int *IPIV, PLASMA_desc *W, int *Wpivot,
                                         PLASMA_sequence *s, PLASMA_request *request)
{
    (void)W, (void)Wpivot;
    return PLASMA_NAME(getrf_Tile_Async)(A, IPIV, s, request);
}

int PLASMA_WORKSPACE(getrf_tntpiv_Tile)(PLASMA_desc *A, PLASMA_desc *W, int **Wpivot)
{
    if (!Wpivot)
        return PLASMA_ERR_ILLEGAL_VALUE;
    *Wpivot = NULL;
    return PLASMA_WORKSPACE(getri_Tile_Async)(A, W);
}

TILE_FORMS(PLASMA_NAME(gecfi), PLASMA_NAME(gecfi_Async),
           rearrange(s, A, false, (struct layout){from, sizeof *A, M, N, from_mb, from_nb},
                     (struct layout){to, sizeof *A, M, N, to_mb, to_nb}),
           int M, int N, PLASMA_S *A, PLASMA_enum from, int from_mb, int from_nb, PLASMA_enum to,
           int to_mb, int to_nb)
TILE_FORMS(PLASMA_NAME(getmi), PLASMA_NAME(getmi_Async),
           rearrange(s, A, true, (struct layout){format, sizeof *A, M, N, mb, nb},
                     (struct layout){format, sizeof *A, N, M, nb, mb}),
           int M, int N, PLASMA_S *A, PLASMA_enum format, int mb, int nb)

int PLASMA_NAME(geqp3)(int M, int N, PLASMA_S *A, int LDA, int *jpvt, PLASMA_S *tau, PLASMA_S *work,
                       PLASMA_R *rwork)
{
    (void)work, (void)rwork;
    return ON_ARRAYS(TEGULA(geqp3)(M, N, A, LDA, all_free(jpvt, N), tau));
}
TILE_FORMS(PLASMA_NAME(geqp3_Tile), PLASMA_NAME(geqp3_Tile_Async),
           ((void)work, (void)rwork,
            tegula_geqp3(queue_of(s), matrix_of(s, A), all_free(jpvt, A ? A->n : 0), tau)),
           PLASMA_desc *A, int *jpvt, PLASMA_S *tau, PLASMA_S *work, PLASMA_R *rwork)
