/* The routines of one precision. routines.c has it included for each. */

int PLASMA_NAME(potrf)(PLASMA_enum uplo, int N, PLASMA_S *A, int LDA)
{
    return ON_ARRAYS(TEGULA(potrf)(flag(uplo), N, A, LDA));
}
TILE_FORMS(PLASMA_NAME(potrf_Tile), PLASMA_NAME(potrf_Tile_Async),
           tegula_potrf(queue_of(s), flag(uplo), matrix_of(s, A)), PLASMA_enum uplo, PLASMA_desc *A)

int PLASMA_NAME(potri)(PLASMA_enum uplo, int N, PLASMA_S *A, int LDA)
{
    return ON_ARRAYS(TEGULA(potri)(flag(uplo), N, A, LDA));
}
TILE_FORMS(PLASMA_NAME(potri_Tile), PLASMA_NAME(potri_Tile_Async),
           tegula_potri(queue_of(s), flag(uplo), matrix_of(s, A)), PLASMA_enum uplo, PLASMA_desc *A)

int PLASMA_NAME(potrs)(PLASMA_enum uplo, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_S *B,
                       int LDB)
{
    return ON_ARRAYS(TEGULA(potrs)(flag(uplo), N, NRHS, A, LDA, B, LDB));
}
TILE_FORMS(PLASMA_NAME(potrs_Tile), PLASMA_NAME(potrs_Tile_Async),
           tegula_potrs(queue_of(s), flag(uplo), matrix_of(s, A), matrix_of(s, B)),
           PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B)

int PLASMA_NAME(posv)(PLASMA_enum uplo, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_S *B, int LDB)
{
    return ON_ARRAYS(TEGULA(posv)(flag(uplo), N, NRHS, A, LDA, B, LDB));
}
TILE_FORMS(PLASMA_NAME(posv_Tile), PLASMA_NAME(posv_Tile_Async),
           tegula_posv(queue_of(s), flag(uplo), matrix_of(s, A), matrix_of(s, B)), PLASMA_enum uplo,
           PLASMA_desc *A, PLASMA_desc *B)

int PLASMA_NAME(pocon)(PLASMA_enum uplo, int N, PLASMA_S *A, int LDA, PLASMA_R anorm,
                       PLASMA_R *rcond)
{
    return ON_ARRAYS(TEGULA(pocon)(flag(uplo), N, A, LDA, anorm, rcond));
}
TILE_FORMS(PLASMA_NAME(pocon_Tile), PLASMA_NAME(pocon_Tile_Async),
           tegula_pocon(queue_of(s), flag(uplo), matrix_of(s, A), anorm, RESULT(rcond)),
           PLASMA_enum uplo, PLASMA_desc *A, PLASMA_R anorm, PLASMA_R *rcond)

int PLASMA_NAME(gecon)(PLASMA_enum norm, int N, PLASMA_S *A, int LDA, PLASMA_R anorm,
                       PLASMA_R *rcond)
{
    return ON_ARRAYS(TEGULA(gecon)(flag(norm), N, A, LDA, anorm, rcond));
}
TILE_FORMS(PLASMA_NAME(gecon_Tile), PLASMA_NAME(gecon_Tile_Async),
           tegula_gecon(queue_of(s), flag(norm), matrix_of(s, A), NULL, anorm, RESULT(rcond)),
           PLASMA_enum norm, PLASMA_desc *A, PLASMA_R anorm, PLASMA_R *rcond)

int PLASMA_NAME(getrf)(int M, int N, PLASMA_S *A, int LDA, int *IPIV)
{
    return ON_ARRAYS(TEGULA(getrf)(M, N, A, LDA, IPIV));
}
TILE_FORMS(PLASMA_NAME(getrf_Tile), PLASMA_NAME(getrf_Tile_Async),
           factor_lu(s, false, A, IPIV, NULL), PLASMA_desc *A, int *IPIV)

int PLASMA_NAME(getri)(int N, PLASMA_S *A, int LDA, int *IPIV)
{
    return ON_ARRAYS(TEGULA(getri)(N, A, LDA, IPIV));
}
int PLASMA_NAME(getri_Tile_Async)(PLASMA_desc *A, int *IPIV, PLASMA_desc *W, PLASMA_sequence *s,
                                  PLASMA_request *request)
{
    (void)W;
    return SUBMIT(tegula_getri(queue_of(s), matrix_of(s, A), pivots_of(s, A, IPIV)));
}
int PLASMA_NAME(getri_Tile)(PLASMA_desc *A, int *IPIV)
{
    PLASMA_sequence *s = open_sequence();
    return BLOCK(tegula_getri(queue_of(s), matrix_of(s, A), pivots_of(s, A, IPIV)));
}

/* It needs no memory, and programs free its `mat`. */
int PLASMA_WORKSPACE(getri_Tile_Async)(PLASMA_desc *A, PLASMA_desc *W)
{
    if (!A || !W)
        return PLASMA_ERR_ILLEGAL_VALUE;
    *W = (PLASMA_desc){.dtyp = PLASMA_TYPE, .mb = A->mb, .nb = A->nb};
    return PLASMA_SUCCESS;
}

int PLASMA_NAME(gesv)(int N, int NRHS, PLASMA_S *A, int LDA, int *IPIV, PLASMA_S *B, int LDB)
{
    return ON_ARRAYS(TEGULA(gesv)(N, NRHS, A, LDA, IPIV, B, LDB));
}
TILE_FORMS(PLASMA_NAME(gesv_Tile), PLASMA_NAME(gesv_Tile_Async), factor_lu(s, true, A, IPIV, B),
           PLASMA_desc *A, int *IPIV, PLASMA_desc *B)

int PLASMA_NAME(getrs)(PLASMA_enum trans, int N, int NRHS, PLASMA_S *A, int LDA, int *IPIV,
                       PLASMA_S *B, int LDB)
{
    return ON_ARRAYS(TEGULA(getrs)(flag(trans), N, NRHS, A, LDA, IPIV, B, LDB));
}
TILE_FORMS(PLASMA_NAME(getrs_Tile), PLASMA_NAME(getrs_Tile_Async),
           tegula_getrs(queue_of(s), flag(trans), matrix_of(s, A), pivots_of(s, A, IPIV),
                        matrix_of(s, B)),
           PLASMA_enum trans, PLASMA_desc *A, int *IPIV, PLASMA_desc *B)

int PLASMA_NAME(laswp)(int N, PLASMA_S *A, int LDA, int K1, int K2, int *IPIV, int INCX)
{
    return ON_ARRAYS(TEGULA(laswp)(N, A, LDA, K1, K2, IPIV, INCX));
}
TILE_FORMS(PLASMA_NAME(laswp_Tile), PLASMA_NAME(laswp_Tile_Async),
           interchange(s, false, A, K1, K2, IPIV, INCX), PLASMA_desc *A, int K1, int K2, int *IPIV,
           int INCX)

int PLASMA_NAME(getrf_incpiv)(int M, int N, PLASMA_S *A, int LDA, PLASMA_desc *L, int *IPIV)
{
    return PLASMA_NAME(getrf_incpiv_Tile)(ARRAY(A, M, N, LDA), L, IPIV);
}
TILE_FORMS(PLASMA_NAME(getrf_incpiv_Tile), PLASMA_NAME(getrf_incpiv_Tile_Async),
           ((void)IPIV, factor_incpiv(s, false, A, L, NULL)), PLASMA_desc *A, PLASMA_desc *L,
           int *IPIV)

int PLASMA_NAME(gesv_incpiv)(int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_desc *L, int *IPIV,
                             PLASMA_S *B, int LDB)
{
    return PLASMA_NAME(gesv_incpiv_Tile)(ARRAY(A, N, N, LDA), L, IPIV, ARRAY(B, N, NRHS, LDB));
}
TILE_FORMS(PLASMA_NAME(gesv_incpiv_Tile), PLASMA_NAME(gesv_incpiv_Tile_Async),
           ((void)IPIV, factor_incpiv(s, true, A, L, B)), PLASMA_desc *A, PLASMA_desc *L, int *IPIV,
           PLASMA_desc *B)

int PLASMA_NAME(trsmpl)(int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_desc *L, int *IPIV,
                        PLASMA_S *B, int LDB)
{
    return PLASMA_NAME(trsmpl_Tile)(ARRAY(A, N, N, LDA), L, IPIV, ARRAY(B, N, NRHS, LDB));
}
TILE_FORMS(PLASMA_NAME(trsmpl_Tile), PLASMA_NAME(trsmpl_Tile_Async),
           ((void)IPIV,
            tegula_trsmpl(queue_of(s), 'N', matrix_of(s, A), lu_of(L), matrix_of(s, B))),
           PLASMA_desc *A, PLASMA_desc *L, int *IPIV, PLASMA_desc *B)

int PLASMA_NAME(getrs_incpiv)(PLASMA_enum trans, int N, int NRHS, PLASMA_S *A, int LDA,
                              PLASMA_desc *L, int *IPIV, PLASMA_S *B, int LDB)
{
    PLASMA_desc *factors = ARRAY(A, N, N, LDA), *sides = ARRAY(B, N, NRHS, LDB);
    PLASMA_sequence *s = open_sequence();
    (void)IPIV;
    return BLOCK(tegula_getrs_incpiv(queue_of(s), flag(trans), matrix_of(s, factors), lu_of(L),
                                     matrix_of(s, sides)));
}
TILE_FORMS(PLASMA_NAME(getrs_incpiv_Tile), PLASMA_NAME(getrs_incpiv_Tile_Async),
           ((void)IPIV,
            tegula_getrs_incpiv(queue_of(s), 'N', matrix_of(s, A), lu_of(L), matrix_of(s, B))),
           PLASMA_desc *A, PLASMA_desc *L, int *IPIV, PLASMA_desc *B)

int PLASMA_NAME(geqrf)(int M, int N, PLASMA_S *A, int LDA, PLASMA_desc *T)
{
    return PLASMA_NAME(geqrf_Tile)(TILED_ARRAY(TEGULA_TILES_FOR_QR, A, M, N, LDA), T);
}
TILE_FORMS(PLASMA_NAME(geqrf_Tile), PLASMA_NAME(geqrf_Tile_Async), factor_qr(s, false, A, T),
           PLASMA_desc *A, PLASMA_desc *T)

int PLASMA_NAME(geqrs)(int M, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_desc *T, PLASMA_S *B,
                       int LDB)
{
    return PLASMA_NAME(geqrs_Tile)(ARRAY(A, M, N, LDA), T, ARRAY(B, M > N ? M : N, NRHS, LDB));
}
TILE_FORMS(PLASMA_NAME(geqrs_Tile), PLASMA_NAME(geqrs_Tile_Async),
           tegula_geqrs(queue_of(s), 'N', matrix_of(s, A), qr_of(T), matrix_of(s, B)),
           PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B)

int PLASMA_EITHER(orgqr, ungqr)(int M, int N, int K, PLASMA_S *A, int LDA, PLASMA_desc *T,
                                PLASMA_S *Q, int LDQ)
{
    return PLASMA_EITHER(orgqr_Tile, ungqr_Tile)(ARRAY(A, M, K, LDA), T, ARRAY(Q, M, N, LDQ));
}
TILE_FORMS(PLASMA_EITHER(orgqr_Tile, ungqr_Tile), PLASMA_EITHER(orgqr_Tile_Async, ungqr_Tile_Async),
           tegula_ungqr(queue_of(s), matrix_of(s, A), qr_of(T), matrix_of(s, Q)), PLASMA_desc *A,
           PLASMA_desc *T, PLASMA_desc *Q)

int PLASMA_EITHER(ormqr, unmqr)(PLASMA_enum side, PLASMA_enum trans, int M, int N, int K,
                                PLASMA_S *A, int LDA, PLASMA_desc *T, PLASMA_S *B, int LDB)
{
    return PLASMA_EITHER(ormqr_Tile, unmqr_Tile)(
        side, trans, ARRAY(A, side == PlasmaLeft ? M : N, K, LDA), T, ARRAY(B, M, N, LDB));
}
TILE_FORMS(PLASMA_EITHER(ormqr_Tile, unmqr_Tile), PLASMA_EITHER(ormqr_Tile_Async, unmqr_Tile_Async),
           tegula_unmqr(queue_of(s), flag(side), flag(trans), matrix_of(s, A), qr_of(T),
                        matrix_of(s, B)),
           PLASMA_enum side, PLASMA_enum trans, PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B)

int PLASMA_NAME(gelqf)(int M, int N, PLASMA_S *A, int LDA, PLASMA_desc *T)
{
    return PLASMA_NAME(gelqf_Tile)(TILED_ARRAY(TEGULA_TILES_FOR_LQ, A, M, N, LDA), T);
}
TILE_FORMS(PLASMA_NAME(gelqf_Tile), PLASMA_NAME(gelqf_Tile_Async), factor_qr(s, true, A, T),
           PLASMA_desc *A, PLASMA_desc *T)

int PLASMA_NAME(gelqs)(int M, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_desc *T, PLASMA_S *B,
                       int LDB)
{
    return PLASMA_NAME(gelqs_Tile)(ARRAY(A, M, N, LDA), T, ARRAY(B, M > N ? M : N, NRHS, LDB));
}
TILE_FORMS(PLASMA_NAME(gelqs_Tile), PLASMA_NAME(gelqs_Tile_Async),
           tegula_gelqs(queue_of(s), 'N', matrix_of(s, A), qr_of(T), matrix_of(s, B)),
           PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B)

int PLASMA_EITHER(orglq, unglq)(int M, int N, int K, PLASMA_S *A, int LDA, PLASMA_desc *T,
                                PLASMA_S *Q, int LDQ)
{
    return PLASMA_EITHER(orglq_Tile, unglq_Tile)(ARRAY(A, K, N, LDA), T, ARRAY(Q, M, N, LDQ));
}
TILE_FORMS(PLASMA_EITHER(orglq_Tile, unglq_Tile), PLASMA_EITHER(orglq_Tile_Async, unglq_Tile_Async),
           tegula_unglq(queue_of(s), matrix_of(s, A), qr_of(T), matrix_of(s, Q)), PLASMA_desc *A,
           PLASMA_desc *T, PLASMA_desc *Q)

int PLASMA_EITHER(ormlq, unmlq)(PLASMA_enum side, PLASMA_enum trans, int M, int N, int K,
                                PLASMA_S *A, int LDA, PLASMA_desc *T, PLASMA_S *B, int LDB)
{
    return PLASMA_EITHER(ormlq_Tile, unmlq_Tile)(
        side, trans, ARRAY(A, K, side == PlasmaLeft ? M : N, LDA), T, ARRAY(B, M, N, LDB));
}
TILE_FORMS(PLASMA_EITHER(ormlq_Tile, unmlq_Tile), PLASMA_EITHER(ormlq_Tile_Async, unmlq_Tile_Async),
           tegula_unmlq(queue_of(s), flag(side), flag(trans), matrix_of(s, A), qr_of(T),
                        matrix_of(s, B)),
           PLASMA_enum side, PLASMA_enum trans, PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B)

int PLASMA_NAME(gels)(PLASMA_enum trans, int M, int N, int NRHS, PLASMA_S *A, int LDA,
                      PLASMA_desc *T, PLASMA_S *B, int LDB)
{
    return PLASMA_NAME(gels_Tile)(
        trans, TILED_ARRAY(M < N ? TEGULA_TILES_FOR_LQ : TEGULA_TILES_FOR_QR, A, M, N, LDA), T,
        ARRAY(B, M > N ? M : N, NRHS, LDB));
}
TILE_FORMS(PLASMA_NAME(gels_Tile), PLASMA_NAME(gels_Tile_Async), least_squares(s, trans, A, T, B),
           PLASMA_enum trans, PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B)

int PLASMA_NAME(gemm)(PLASMA_enum transA, PLASMA_enum transB, int M, int N, int K, PLASMA_S alpha,
                      PLASMA_S *A, int LDA, PLASMA_S *B, int LDB, PLASMA_S beta, PLASMA_S *C,
                      int LDC)
{
    return ON_ARRAYS(
        TEGULA(gemm)(flag(transA), flag(transB), M, N, K, alpha, A, LDA, B, LDB, beta, C, LDC));
}
TILE_FORMS(PLASMA_NAME(gemm_Tile), PLASMA_NAME(gemm_Tile_Async),
           tegula_gemm(queue_of(s), flag(transA), flag(transB), alpha, matrix_of(s, A),
                       matrix_of(s, B), beta, matrix_of(s, C)),
           PLASMA_enum transA, PLASMA_enum transB, PLASMA_S alpha, PLASMA_desc *A, PLASMA_desc *B,
           PLASMA_S beta, PLASMA_desc *C)

int PLASMA_NAME(symm)(PLASMA_enum side, PLASMA_enum uplo, int M, int N, PLASMA_S alpha, PLASMA_S *A,
                      int LDA, PLASMA_S *B, int LDB, PLASMA_S beta, PLASMA_S *C, int LDC)
{
    return ON_ARRAYS(
        TEGULA(symm)(flag(side), flag(uplo), M, N, alpha, A, LDA, B, LDB, beta, C, LDC));
}
TILE_FORMS(PLASMA_NAME(symm_Tile), PLASMA_NAME(symm_Tile_Async),
           tegula_symm(queue_of(s), flag(side), flag(uplo), alpha, matrix_of(s, A), matrix_of(s, B),
                       beta, matrix_of(s, C)),
           PLASMA_enum side, PLASMA_enum uplo, PLASMA_S alpha, PLASMA_desc *A, PLASMA_desc *B,
           PLASMA_S beta, PLASMA_desc *C)

int PLASMA_NAME(syrk)(PLASMA_enum uplo, PLASMA_enum trans, int N, int K, PLASMA_S alpha,
                      PLASMA_S *A, int LDA, PLASMA_S beta, PLASMA_S *C, int LDC)
{
    return ON_ARRAYS(TEGULA(syrk)(flag(uplo), flag(trans), N, K, alpha, A, LDA, beta, C, LDC));
}
TILE_FORMS(PLASMA_NAME(syrk_Tile), PLASMA_NAME(syrk_Tile_Async),
           tegula_syrk(queue_of(s), flag(uplo), flag(trans), alpha, matrix_of(s, A), beta,
                       matrix_of(s, C)),
           PLASMA_enum uplo, PLASMA_enum trans, PLASMA_S alpha, PLASMA_desc *A, PLASMA_S beta,
           PLASMA_desc *C)

int PLASMA_NAME(syr2k)(PLASMA_enum uplo, PLASMA_enum trans, int N, int K, PLASMA_S alpha,
                       PLASMA_S *A, int LDA, PLASMA_S *B, int LDB, PLASMA_S beta, PLASMA_S *C,
                       int LDC)
{
    return ON_ARRAYS(
        TEGULA(syr2k)(flag(uplo), flag(trans), N, K, alpha, A, LDA, B, LDB, beta, C, LDC));
}
TILE_FORMS(PLASMA_NAME(syr2k_Tile), PLASMA_NAME(syr2k_Tile_Async),
           tegula_syr2k(queue_of(s), flag(uplo), flag(trans), alpha, matrix_of(s, A),
                        matrix_of(s, B), beta, matrix_of(s, C)),
           PLASMA_enum uplo, PLASMA_enum trans, PLASMA_S alpha, PLASMA_desc *A, PLASMA_desc *B,
           PLASMA_S beta, PLASMA_desc *C)

int PLASMA_NAME(trmm)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA, PLASMA_enum diag,
                      int M, int N, PLASMA_S alpha, PLASMA_S *A, int LDA, PLASMA_S *B, int LDB)
{
    return ON_ARRAYS(TEGULA(trmm)(flag(side), flag(uplo), flag(transA), flag(diag), M, N, alpha, A,
                                  LDA, B, LDB));
}
TILE_FORMS(PLASMA_NAME(trmm_Tile), PLASMA_NAME(trmm_Tile_Async),
           tegula_trmm(queue_of(s), flag(side), flag(uplo), flag(transA), flag(diag), alpha,
                       matrix_of(s, A), matrix_of(s, B)),
           PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA, PLASMA_enum diag, PLASMA_S alpha,
           PLASMA_desc *A, PLASMA_desc *B)

int PLASMA_NAME(trsm)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA, PLASMA_enum diag,
                      int M, int N, PLASMA_S alpha, PLASMA_S *A, int LDA, PLASMA_S *B, int LDB)
{
    return ON_ARRAYS(TEGULA(trsm)(flag(side), flag(uplo), flag(transA), flag(diag), M, N, alpha, A,
                                  LDA, B, LDB));
}
TILE_FORMS(PLASMA_NAME(trsm_Tile), PLASMA_NAME(trsm_Tile_Async),
           tegula_trsm(queue_of(s), flag(side), flag(uplo), flag(transA), flag(diag), alpha,
                       matrix_of(s, A), matrix_of(s, B)),
           PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA, PLASMA_enum diag, PLASMA_S alpha,
           PLASMA_desc *A, PLASMA_desc *B)

int PLASMA_NAME(trtri)(PLASMA_enum uplo, PLASMA_enum diag, int N, PLASMA_S *A, int LDA)
{
    return ON_ARRAYS(TEGULA(trtri)(flag(uplo), flag(diag), N, A, LDA));
}
TILE_FORMS(PLASMA_NAME(trtri_Tile), PLASMA_NAME(trtri_Tile_Async),
           tegula_trtri(queue_of(s), flag(uplo), flag(diag), matrix_of(s, A)), PLASMA_enum uplo,
           PLASMA_enum diag, PLASMA_desc *A)

int PLASMA_NAME(lacpy)(PLASMA_enum uplo, int M, int N, PLASMA_S *A, int LDA, PLASMA_S *B, int LDB)
{
    return ON_ARRAYS(TEGULA(lacpy)(flag(uplo), M, N, A, LDA, B, LDB));
}
TILE_FORMS(PLASMA_NAME(lacpy_Tile), PLASMA_NAME(lacpy_Tile_Async),
           tegula_lacpy(queue_of(s), flag(uplo), matrix_of(s, A), matrix_of(s, B)),
           PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B)

int PLASMA_NAME(laset)(PLASMA_enum uplo, int M, int N, PLASMA_S alpha, PLASMA_S beta, PLASMA_S *A,
                       int LDA)
{
    return ON_ARRAYS(TEGULA(laset)(flag(uplo), M, N, alpha, beta, A, LDA));
}
TILE_FORMS(PLASMA_NAME(laset_Tile), PLASMA_NAME(laset_Tile_Async),
           tegula_laset(queue_of(s), flag(uplo), alpha, beta, matrix_of(s, A)), PLASMA_enum uplo,
           PLASMA_S alpha, PLASMA_S beta, PLASMA_desc *A)

int PLASMA_NAME(plrnt)(int M, int N, PLASMA_S *A, int LDA, unsigned long long seed)
{
    return ON_ARRAYS(TEGULA(random)(seed, M, N, A, LDA));
}
TILE_FORMS(PLASMA_NAME(plrnt_Tile), PLASMA_NAME(plrnt_Tile_Async),
           tegula_random(queue_of(s), seed, matrix_of(s, A)), PLASMA_desc *A,
           unsigned long long seed)

int PLASMA_NAME(plgsy)(PLASMA_S bump, int N, PLASMA_S *A, int LDA, unsigned long long seed)
{
    return PLASMA_NAME(plgsy_Tile)(bump, ARRAY(A, N, N, LDA), seed);
}
TILE_FORMS(PLASMA_NAME(plgsy_Tile), PLASMA_NAME(plgsy_Tile_Async),
           random_symmetric(s, 'T', bump, A, seed), PLASMA_S bump, PLASMA_desc *A,
           unsigned long long seed)

PLASMA_R PLASMA_NAME(lange)(PLASMA_enum norm, int M, int N, PLASMA_S *A, int LDA)
{
    PLASMA_R value = 0;
    const int status = ON_ARRAYS(TEGULA(lange)(flag(norm), M, N, A, LDA, &value));
    return status ? (PLASMA_R)status : value;
}
NORM_FORMS(PLASMA_NAME(lange_Tile), PLASMA_NAME(lange_Tile_Async),
           tegula_lange(queue_of(s), flag(norm), matrix_of(s, A), RESULT(value)), PLASMA_enum norm,
           PLASMA_desc *A)

PLASMA_R PLASMA_NAME(lansy)(PLASMA_enum norm, PLASMA_enum uplo, int N, PLASMA_S *A, int LDA)
{
    PLASMA_R value = 0;
    const int status = ON_ARRAYS(TEGULA(lansy)(flag(norm), flag(uplo), N, A, LDA, &value));
    return status ? (PLASMA_R)status : value;
}
NORM_FORMS(PLASMA_NAME(lansy_Tile), PLASMA_NAME(lansy_Tile_Async),
           tegula_lansy(queue_of(s), flag(norm), flag(uplo), matrix_of(s, A), RESULT(value)),
           PLASMA_enum norm, PLASMA_enum uplo, PLASMA_desc *A)

int PLASMA_WORKSPACE(gels)(int M, int N, PLASMA_desc **T)
{
    return make_workspace(M, N, T, NULL);
}

int PLASMA_WORKSPACE(gels_Tile)(int M, int N, PLASMA_desc **T)
{
    return make_workspace(M, N, T, NULL);
}

int PLASMA_WORKSPACE(geqrf)(int M, int N, PLASMA_desc **T)
{
    return make_workspace(M, N, T, NULL);
}

int PLASMA_WORKSPACE(geqrf_Tile)(int M, int N, PLASMA_desc **T)
{
    return make_workspace(M, N, T, NULL);
}

int PLASMA_WORKSPACE(gelqf)(int M, int N, PLASMA_desc **T)
{
    return make_workspace(M, N, T, NULL);
}

int PLASMA_WORKSPACE(gelqf_Tile)(int M, int N, PLASMA_desc **T)
{
    return make_workspace(M, N, T, NULL);
}

int PLASMA_WORKSPACE(getrf_incpiv)(int M, int N, PLASMA_desc **L, int **IPIV)
{
    return make_workspace(M, N, L, IPIV);
}

int PLASMA_WORKSPACE(getrf_incpiv_Tile)(int N, PLASMA_desc **L, int **IPIV)
{
    return make_workspace(N, N, L, IPIV);
}

int PLASMA_WORKSPACE(gesv_incpiv)(int N, PLASMA_desc **L, int **IPIV)
{
    return make_workspace(N, N, L, IPIV);
}

int PLASMA_WORKSPACE(gesv_incpiv_Tile)(int N, PLASMA_desc **L, int **IPIV)
{
    return make_workspace(N, N, L, IPIV);
}

TILE_FORMS(PLASMA_NAME(Lapack_to_Tile), PLASMA_NAME(Lapack_to_Tile_Async),
           copy_array(s, true, A, a, LDA), PLASMA_S *a, int LDA, PLASMA_desc *A)
TILE_FORMS(PLASMA_NAME(Tile_to_Lapack), PLASMA_NAME(Tile_to_Lapack_Async),
           copy_array(s, false, A, a, LDA), PLASMA_desc *A, PLASMA_S *a, int LDA)

#if PLASMA_IS_COMPLEX
int PLASMA_NAME(hemm)(PLASMA_enum side, PLASMA_enum uplo, int M, int N, PLASMA_S alpha, PLASMA_S *A,
                      int LDA, PLASMA_S *B, int LDB, PLASMA_S beta, PLASMA_S *C, int LDC)
{
    return ON_ARRAYS(
        TEGULA(hemm)(flag(side), flag(uplo), M, N, alpha, A, LDA, B, LDB, beta, C, LDC));
}
TILE_FORMS(PLASMA_NAME(hemm_Tile), PLASMA_NAME(hemm_Tile_Async),
           tegula_hemm(queue_of(s), flag(side), flag(uplo), alpha, matrix_of(s, A), matrix_of(s, B),
                       beta, matrix_of(s, C)),
           PLASMA_enum side, PLASMA_enum uplo, PLASMA_S alpha, PLASMA_desc *A, PLASMA_desc *B,
           PLASMA_S beta, PLASMA_desc *C)

int PLASMA_NAME(herk)(PLASMA_enum uplo, PLASMA_enum trans, int N, int K, PLASMA_R alpha,
                      PLASMA_S *A, int LDA, PLASMA_R beta, PLASMA_S *C, int LDC)
{
    return ON_ARRAYS(TEGULA(herk)(flag(uplo), flag(trans), N, K, alpha, A, LDA, beta, C, LDC));
}
TILE_FORMS(PLASMA_NAME(herk_Tile), PLASMA_NAME(herk_Tile_Async),
           tegula_herk(queue_of(s), flag(uplo), flag(trans), alpha, matrix_of(s, A), beta,
                       matrix_of(s, C)),
           PLASMA_enum uplo, PLASMA_enum trans, PLASMA_R alpha, PLASMA_desc *A, PLASMA_R beta,
           PLASMA_desc *C)

int PLASMA_NAME(her2k)(PLASMA_enum uplo, PLASMA_enum trans, int N, int K, PLASMA_S alpha,
                       PLASMA_S *A, int LDA, PLASMA_S *B, int LDB, PLASMA_R beta, PLASMA_S *C,
                       int LDC)
{
    return ON_ARRAYS(
        TEGULA(her2k)(flag(uplo), flag(trans), N, K, alpha, A, LDA, B, LDB, beta, C, LDC));
}
TILE_FORMS(PLASMA_NAME(her2k_Tile), PLASMA_NAME(her2k_Tile_Async),
           tegula_her2k(queue_of(s), flag(uplo), flag(trans), alpha, matrix_of(s, A),
                        matrix_of(s, B), beta, matrix_of(s, C)),
           PLASMA_enum uplo, PLASMA_enum trans, PLASMA_S alpha, PLASMA_desc *A, PLASMA_desc *B,
           PLASMA_R beta, PLASMA_desc *C)

int PLASMA_NAME(plghe)(PLASMA_R bump, int N, PLASMA_S *A, int LDA, unsigned long long seed)
{
    return PLASMA_NAME(plghe_Tile)(bump, ARRAY(A, N, N, LDA), seed);
}
TILE_FORMS(PLASMA_NAME(plghe_Tile), PLASMA_NAME(plghe_Tile_Async),
           random_symmetric(s, 'C', bump, A, seed), PLASMA_R bump, PLASMA_desc *A,
           unsigned long long seed)

PLASMA_R PLASMA_NAME(lanhe)(PLASMA_enum norm, PLASMA_enum uplo, int N, PLASMA_S *A, int LDA)
{
    PLASMA_R value = 0;
    const int status = ON_ARRAYS(TEGULA(lanhe)(flag(norm), flag(uplo), N, A, LDA, &value));
    return status ? (PLASMA_R)status : value;
}
NORM_FORMS(PLASMA_NAME(lanhe_Tile), PLASMA_NAME(lanhe_Tile_Async),
           tegula_lanhe(queue_of(s), flag(norm), flag(uplo), matrix_of(s, A), RESULT(value)),
           PLASMA_enum norm, PLASMA_enum uplo, PLASMA_desc *A)

#endif
