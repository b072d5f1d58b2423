/* plasma.h includes this once per precision. PLASMA_NAME(potrf) stands for PLASMA_spotrf and its
 * kin, PLASMA_S for their scalar type and PLASMA_R for its real part's. */

int PLASMA_NAME(potrf)(PLASMA_enum uplo, int N, PLASMA_S *A, int LDA);
int PLASMA_NAME(potrf_Tile)(PLASMA_enum uplo, PLASMA_desc *A);
int PLASMA_NAME(potrf_Tile_Async)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_sequence *sequence,
                                  PLASMA_request *request);

int PLASMA_NAME(potri)(PLASMA_enum uplo, int N, PLASMA_S *A, int LDA);
int PLASMA_NAME(potri_Tile)(PLASMA_enum uplo, PLASMA_desc *A);
int PLASMA_NAME(potri_Tile_Async)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_sequence *sequence,
                                  PLASMA_request *request);

int PLASMA_NAME(potrs)(PLASMA_enum uplo, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_S *B,
                       int LDB);
int PLASMA_NAME(potrs_Tile)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B);
int PLASMA_NAME(potrs_Tile_Async)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(posv)(PLASMA_enum uplo, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_S *B,
                      int LDB);
int PLASMA_NAME(posv_Tile)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B);
int PLASMA_NAME(posv_Tile_Async)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(pocon)(PLASMA_enum uplo, int N, PLASMA_S *A, int LDA, PLASMA_R anorm,
                       PLASMA_R *rcond);
int PLASMA_NAME(pocon_Tile)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_R anorm, PLASMA_R *rcond);
int PLASMA_NAME(pocon_Tile_Async)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_R anorm, PLASMA_R *rcond,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(gecon)(PLASMA_enum norm, int N, PLASMA_S *A, int LDA, PLASMA_R anorm,
                       PLASMA_R *rcond);
int PLASMA_NAME(gecon_Tile)(PLASMA_enum norm, PLASMA_desc *A, PLASMA_R anorm, PLASMA_R *rcond);
int PLASMA_NAME(gecon_Tile_Async)(PLASMA_enum norm, PLASMA_desc *A, PLASMA_R anorm, PLASMA_R *rcond,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(getrf)(int M, int N, PLASMA_S *A, int LDA, int *IPIV);
int PLASMA_NAME(getrf_Tile)(PLASMA_desc *A, int *IPIV);
int PLASMA_NAME(getrf_Tile_Async)(PLASMA_desc *A, int *IPIV, PLASMA_sequence *sequence,
                                  PLASMA_request *request);

int PLASMA_NAME(getri)(int N, PLASMA_S *A, int LDA, int *IPIV);
int PLASMA_NAME(getri_Tile)(PLASMA_desc *A, int *IPIV);
int PLASMA_NAME(getri_Tile_Async)(PLASMA_desc *A, int *IPIV, PLASMA_desc *W,
                                  PLASMA_sequence *sequence, PLASMA_request *request);
int PLASMA_WORKSPACE(getri_Tile_Async)(PLASMA_desc *A, PLASMA_desc *W);

int PLASMA_NAME(gesv)(int N, int NRHS, PLASMA_S *A, int LDA, int *IPIV, PLASMA_S *B, int LDB);
int PLASMA_NAME(gesv_Tile)(PLASMA_desc *A, int *IPIV, PLASMA_desc *B);
int PLASMA_NAME(gesv_Tile_Async)(PLASMA_desc *A, int *IPIV, PLASMA_desc *B,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(getrs)(PLASMA_enum trans, int N, int NRHS, PLASMA_S *A, int LDA, int *IPIV,
                       PLASMA_S *B, int LDB);
int PLASMA_NAME(getrs_Tile)(PLASMA_enum trans, PLASMA_desc *A, int *IPIV, PLASMA_desc *B);
int PLASMA_NAME(getrs_Tile_Async)(PLASMA_enum trans, PLASMA_desc *A, int *IPIV, PLASMA_desc *B,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(laswp)(int N, PLASMA_S *A, int LDA, int K1, int K2, int *IPIV, int INCX);
int PLASMA_NAME(laswp_Tile)(PLASMA_desc *A, int K1, int K2, int *IPIV, int INCX);
int PLASMA_NAME(laswp_Tile_Async)(PLASMA_desc *A, int K1, int K2, int *IPIV, int INCX,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(getrf_incpiv)(int M, int N, PLASMA_S *A, int LDA, PLASMA_desc *L, int *IPIV);
int PLASMA_NAME(getrf_incpiv_Tile)(PLASMA_desc *A, PLASMA_desc *L, int *IPIV);
int PLASMA_NAME(getrf_incpiv_Tile_Async)(PLASMA_desc *A, PLASMA_desc *L, int *IPIV,
                                         PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(gesv_incpiv)(int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_desc *L, int *IPIV,
                             PLASMA_S *B, int LDB);
int PLASMA_NAME(gesv_incpiv_Tile)(PLASMA_desc *A, PLASMA_desc *L, int *IPIV, PLASMA_desc *B);
int PLASMA_NAME(gesv_incpiv_Tile_Async)(PLASMA_desc *A, PLASMA_desc *L, int *IPIV, PLASMA_desc *B,
                                        PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(trsmpl)(int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_desc *L, int *IPIV,
                        PLASMA_S *B, int LDB);
int PLASMA_NAME(trsmpl_Tile)(PLASMA_desc *A, PLASMA_desc *L, int *IPIV, PLASMA_desc *B);
int PLASMA_NAME(trsmpl_Tile_Async)(PLASMA_desc *A, PLASMA_desc *L, int *IPIV, PLASMA_desc *B,
                                   PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(getrs_incpiv)(PLASMA_enum trans, int N, int NRHS, PLASMA_S *A, int LDA,
                              PLASMA_desc *L, int *IPIV, PLASMA_S *B, int LDB);
int PLASMA_NAME(getrs_incpiv_Tile)(PLASMA_desc *A, PLASMA_desc *L, int *IPIV, PLASMA_desc *B);
int PLASMA_NAME(getrs_incpiv_Tile_Async)(PLASMA_desc *A, PLASMA_desc *L, int *IPIV, PLASMA_desc *B,
                                         PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(geqrf)(int M, int N, PLASMA_S *A, int LDA, PLASMA_desc *T);
int PLASMA_NAME(geqrf_Tile)(PLASMA_desc *A, PLASMA_desc *T);
int PLASMA_NAME(geqrf_Tile_Async)(PLASMA_desc *A, PLASMA_desc *T, PLASMA_sequence *sequence,
                                  PLASMA_request *request);

int PLASMA_NAME(geqrs)(int M, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_desc *T, PLASMA_S *B,
                       int LDB);
int PLASMA_NAME(geqrs_Tile)(PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B);
int PLASMA_NAME(geqrs_Tile_Async)(PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_EITHER(orgqr, ungqr)(int M, int N, int K, PLASMA_S *A, int LDA, PLASMA_desc *T,
                                PLASMA_S *Q, int LDQ);
int PLASMA_EITHER(orgqr_Tile, ungqr_Tile)(PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *Q);
int PLASMA_EITHER(orgqr_Tile_Async, ungqr_Tile_Async)(PLASMA_desc *A, PLASMA_desc *T,
                                                      PLASMA_desc *Q, PLASMA_sequence *sequence,
                                                      PLASMA_request *request);

int PLASMA_EITHER(ormqr, unmqr)(PLASMA_enum side, PLASMA_enum trans, int M, int N, int K,
                                PLASMA_S *A, int LDA, PLASMA_desc *T, PLASMA_S *B, int LDB);
int PLASMA_EITHER(ormqr_Tile, unmqr_Tile)(PLASMA_enum side, PLASMA_enum trans, PLASMA_desc *A,
                                          PLASMA_desc *T, PLASMA_desc *B);
int PLASMA_EITHER(ormqr_Tile_Async, unmqr_Tile_Async)(PLASMA_enum side, PLASMA_enum trans,
                                                      PLASMA_desc *A, PLASMA_desc *T,
                                                      PLASMA_desc *B, PLASMA_sequence *sequence,
                                                      PLASMA_request *request);

int PLASMA_NAME(gelqf)(int M, int N, PLASMA_S *A, int LDA, PLASMA_desc *T);
int PLASMA_NAME(gelqf_Tile)(PLASMA_desc *A, PLASMA_desc *T);
int PLASMA_NAME(gelqf_Tile_Async)(PLASMA_desc *A, PLASMA_desc *T, PLASMA_sequence *sequence,
                                  PLASMA_request *request);

int PLASMA_NAME(gelqs)(int M, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_desc *T, PLASMA_S *B,
                       int LDB);
int PLASMA_NAME(gelqs_Tile)(PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B);
int PLASMA_NAME(gelqs_Tile_Async)(PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_EITHER(orglq, unglq)(int M, int N, int K, PLASMA_S *A, int LDA, PLASMA_desc *T,
                                PLASMA_S *Q, int LDQ);
int PLASMA_EITHER(orglq_Tile, unglq_Tile)(PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *Q);
int PLASMA_EITHER(orglq_Tile_Async, unglq_Tile_Async)(PLASMA_desc *A, PLASMA_desc *T,
                                                      PLASMA_desc *Q, PLASMA_sequence *sequence,
                                                      PLASMA_request *request);

int PLASMA_EITHER(ormlq, unmlq)(PLASMA_enum side, PLASMA_enum trans, int M, int N, int K,
                                PLASMA_S *A, int LDA, PLASMA_desc *T, PLASMA_S *B, int LDB);
int PLASMA_EITHER(ormlq_Tile, unmlq_Tile)(PLASMA_enum side, PLASMA_enum trans, PLASMA_desc *A,
                                          PLASMA_desc *T, PLASMA_desc *B);
int PLASMA_EITHER(ormlq_Tile_Async, unmlq_Tile_Async)(PLASMA_enum side, PLASMA_enum trans,
                                                      PLASMA_desc *A, PLASMA_desc *T,
                                                      PLASMA_desc *B, PLASMA_sequence *sequence,
                                                      PLASMA_request *request);

int PLASMA_NAME(gels)(PLASMA_enum trans, int M, int N, int NRHS, PLASMA_S *A, int LDA,
                      PLASMA_desc *T, PLASMA_S *B, int LDB);
int PLASMA_NAME(gels_Tile)(PLASMA_enum trans, PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B);
int PLASMA_NAME(gels_Tile_Async)(PLASMA_enum trans, PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(gemm)(PLASMA_enum transA, PLASMA_enum transB, int M, int N, int K, PLASMA_S alpha,
                      PLASMA_S *A, int LDA, PLASMA_S *B, int LDB, PLASMA_S beta, PLASMA_S *C,
                      int LDC);
int PLASMA_NAME(gemm_Tile)(PLASMA_enum transA, PLASMA_enum transB, PLASMA_S alpha, PLASMA_desc *A,
                           PLASMA_desc *B, PLASMA_S beta, PLASMA_desc *C);
int PLASMA_NAME(gemm_Tile_Async)(PLASMA_enum transA, PLASMA_enum transB, PLASMA_S alpha,
                                 PLASMA_desc *A, PLASMA_desc *B, PLASMA_S beta, PLASMA_desc *C,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(symm)(PLASMA_enum side, PLASMA_enum uplo, int M, int N, PLASMA_S alpha, PLASMA_S *A,
                      int LDA, PLASMA_S *B, int LDB, PLASMA_S beta, PLASMA_S *C, int LDC);
int PLASMA_NAME(symm_Tile)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_S alpha, PLASMA_desc *A,
                           PLASMA_desc *B, PLASMA_S beta, PLASMA_desc *C);
int PLASMA_NAME(symm_Tile_Async)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_S alpha, PLASMA_desc *A,
                                 PLASMA_desc *B, PLASMA_S beta, PLASMA_desc *C,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(syrk)(PLASMA_enum uplo, PLASMA_enum trans, int N, int K, PLASMA_S alpha,
                      PLASMA_S *A, int LDA, PLASMA_S beta, PLASMA_S *C, int LDC);
int PLASMA_NAME(syrk_Tile)(PLASMA_enum uplo, PLASMA_enum trans, PLASMA_S alpha, PLASMA_desc *A,
                           PLASMA_S beta, PLASMA_desc *C);
int PLASMA_NAME(syrk_Tile_Async)(PLASMA_enum uplo, PLASMA_enum trans, PLASMA_S alpha,
                                 PLASMA_desc *A, PLASMA_S beta, PLASMA_desc *C,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(syr2k)(PLASMA_enum uplo, PLASMA_enum trans, int N, int K, PLASMA_S alpha,
                       PLASMA_S *A, int LDA, PLASMA_S *B, int LDB, PLASMA_S beta, PLASMA_S *C,
                       int LDC);
int PLASMA_NAME(syr2k_Tile)(PLASMA_enum uplo, PLASMA_enum trans, PLASMA_S alpha, PLASMA_desc *A,
                            PLASMA_desc *B, PLASMA_S beta, PLASMA_desc *C);
int PLASMA_NAME(syr2k_Tile_Async)(PLASMA_enum uplo, PLASMA_enum trans, PLASMA_S alpha,
                                  PLASMA_desc *A, PLASMA_desc *B, PLASMA_S beta, PLASMA_desc *C,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(trmm)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA, PLASMA_enum diag,
                      int M, int N, PLASMA_S alpha, PLASMA_S *A, int LDA, PLASMA_S *B, int LDB);
int PLASMA_NAME(trmm_Tile)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA, PLASMA_enum diag,
                           PLASMA_S alpha, PLASMA_desc *A, PLASMA_desc *B);
int PLASMA_NAME(trmm_Tile_Async)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA,
                                 PLASMA_enum diag, PLASMA_S alpha, PLASMA_desc *A, PLASMA_desc *B,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(trsm)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA, PLASMA_enum diag,
                      int M, int N, PLASMA_S alpha, PLASMA_S *A, int LDA, PLASMA_S *B, int LDB);
int PLASMA_NAME(trsm_Tile)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA, PLASMA_enum diag,
                           PLASMA_S alpha, PLASMA_desc *A, PLASMA_desc *B);
int PLASMA_NAME(trsm_Tile_Async)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_enum transA,
                                 PLASMA_enum diag, PLASMA_S alpha, PLASMA_desc *A, PLASMA_desc *B,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(trtri)(PLASMA_enum uplo, PLASMA_enum diag, int N, PLASMA_S *A, int LDA);
int PLASMA_NAME(trtri_Tile)(PLASMA_enum uplo, PLASMA_enum diag, PLASMA_desc *A);
int PLASMA_NAME(trtri_Tile_Async)(PLASMA_enum uplo, PLASMA_enum diag, PLASMA_desc *A,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(lacpy)(PLASMA_enum uplo, int M, int N, PLASMA_S *A, int LDA, PLASMA_S *B, int LDB);
int PLASMA_NAME(lacpy_Tile)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B);
int PLASMA_NAME(lacpy_Tile_Async)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(laset)(PLASMA_enum uplo, int M, int N, PLASMA_S alpha, PLASMA_S beta, PLASMA_S *A,
                       int LDA);
int PLASMA_NAME(laset_Tile)(PLASMA_enum uplo, PLASMA_S alpha, PLASMA_S beta, PLASMA_desc *A);
int PLASMA_NAME(laset_Tile_Async)(PLASMA_enum uplo, PLASMA_S alpha, PLASMA_S beta, PLASMA_desc *A,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(plrnt)(int M, int N, PLASMA_S *A, int LDA, unsigned long long seed);
int PLASMA_NAME(plrnt_Tile)(PLASMA_desc *A, unsigned long long seed);
int PLASMA_NAME(plrnt_Tile_Async)(PLASMA_desc *A, unsigned long long seed,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(plgsy)(PLASMA_S bump, int N, PLASMA_S *A, int LDA, unsigned long long seed);
int PLASMA_NAME(plgsy_Tile)(PLASMA_S bump, PLASMA_desc *A, unsigned long long seed);
int PLASMA_NAME(plgsy_Tile_Async)(PLASMA_S bump, PLASMA_desc *A, unsigned long long seed,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

PLASMA_R PLASMA_NAME(lange)(PLASMA_enum norm, int M, int N, PLASMA_S *A, int LDA);
PLASMA_R PLASMA_NAME(lange_Tile)(PLASMA_enum norm, PLASMA_desc *A);
int PLASMA_NAME(lange_Tile_Async)(PLASMA_enum norm, PLASMA_desc *A, PLASMA_R *value,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

PLASMA_R PLASMA_NAME(lansy)(PLASMA_enum norm, PLASMA_enum uplo, int N, PLASMA_S *A, int LDA);
PLASMA_R PLASMA_NAME(lansy_Tile)(PLASMA_enum norm, PLASMA_enum uplo, PLASMA_desc *A);
int PLASMA_NAME(lansy_Tile_Async)(PLASMA_enum norm, PLASMA_enum uplo, PLASMA_desc *A,
                                  PLASMA_R *value, PLASMA_sequence *sequence,
                                  PLASMA_request *request);

int PLASMA_WORKSPACE(gels)(int M, int N, PLASMA_desc **T);
int PLASMA_WORKSPACE(gels_Tile)(int M, int N, PLASMA_desc **T);
int PLASMA_WORKSPACE(geqrf)(int M, int N, PLASMA_desc **T);
int PLASMA_WORKSPACE(geqrf_Tile)(int M, int N, PLASMA_desc **T);
int PLASMA_WORKSPACE(gelqf)(int M, int N, PLASMA_desc **T);
int PLASMA_WORKSPACE(gelqf_Tile)(int M, int N, PLASMA_desc **T);
int PLASMA_WORKSPACE(getrf_incpiv)(int M, int N, PLASMA_desc **L, int **IPIV);
int PLASMA_WORKSPACE(getrf_incpiv_Tile)(int N, PLASMA_desc **L, int **IPIV);
int PLASMA_WORKSPACE(gesv_incpiv)(int N, PLASMA_desc **L, int **IPIV);
int PLASMA_WORKSPACE(gesv_incpiv_Tile)(int N, PLASMA_desc **L, int **IPIV);
int PLASMA_NAME(Lapack_to_Tile)(PLASMA_S *a, int LDA, PLASMA_desc *A);
int PLASMA_NAME(Lapack_to_Tile_Async)(PLASMA_S *a, int LDA, PLASMA_desc *A,
                                      PLASMA_sequence *sequence, PLASMA_request *request);
int PLASMA_NAME(Tile_to_Lapack)(PLASMA_desc *A, PLASMA_S *a, int LDA);
int PLASMA_NAME(Tile_to_Lapack_Async)(PLASMA_desc *A, PLASMA_S *a, int LDA,
                                      PLASMA_sequence *sequence, PLASMA_request *request);

#if PLASMA_IS_COMPLEX
int PLASMA_NAME(hemm)(PLASMA_enum side, PLASMA_enum uplo, int M, int N, PLASMA_S alpha, PLASMA_S *A,
                      int LDA, PLASMA_S *B, int LDB, PLASMA_S beta, PLASMA_S *C, int LDC);
int PLASMA_NAME(hemm_Tile)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_S alpha, PLASMA_desc *A,
                           PLASMA_desc *B, PLASMA_S beta, PLASMA_desc *C);
int PLASMA_NAME(hemm_Tile_Async)(PLASMA_enum side, PLASMA_enum uplo, PLASMA_S alpha, PLASMA_desc *A,
                                 PLASMA_desc *B, PLASMA_S beta, PLASMA_desc *C,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(herk)(PLASMA_enum uplo, PLASMA_enum trans, int N, int K, PLASMA_R alpha,
                      PLASMA_S *A, int LDA, PLASMA_R beta, PLASMA_S *C, int LDC);
int PLASMA_NAME(herk_Tile)(PLASMA_enum uplo, PLASMA_enum trans, PLASMA_R alpha, PLASMA_desc *A,
                           PLASMA_R beta, PLASMA_desc *C);
int PLASMA_NAME(herk_Tile_Async)(PLASMA_enum uplo, PLASMA_enum trans, PLASMA_R alpha,
                                 PLASMA_desc *A, PLASMA_R beta, PLASMA_desc *C,
                                 PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(her2k)(PLASMA_enum uplo, PLASMA_enum trans, int N, int K, PLASMA_S alpha,
                       PLASMA_S *A, int LDA, PLASMA_S *B, int LDB, PLASMA_R beta, PLASMA_S *C,
                       int LDC);
int PLASMA_NAME(her2k_Tile)(PLASMA_enum uplo, PLASMA_enum trans, PLASMA_S alpha, PLASMA_desc *A,
                            PLASMA_desc *B, PLASMA_R beta, PLASMA_desc *C);
int PLASMA_NAME(her2k_Tile_Async)(PLASMA_enum uplo, PLASMA_enum trans, PLASMA_S alpha,
                                  PLASMA_desc *A, PLASMA_desc *B, PLASMA_R beta, PLASMA_desc *C,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_NAME(plghe)(PLASMA_R bump, int N, PLASMA_S *A, int LDA, unsigned long long seed);
int PLASMA_NAME(plghe_Tile)(PLASMA_R bump, PLASMA_desc *A, unsigned long long seed);
int PLASMA_NAME(plghe_Tile_Async)(PLASMA_R bump, PLASMA_desc *A, unsigned long long seed,
                                  PLASMA_sequence *sequence, PLASMA_request *request);

PLASMA_R PLASMA_NAME(lanhe)(PLASMA_enum norm, PLASMA_enum uplo, int N, PLASMA_S *A, int LDA);
PLASMA_R PLASMA_NAME(lanhe_Tile)(PLASMA_enum norm, PLASMA_enum uplo, PLASMA_desc *A);
int PLASMA_NAME(lanhe_Tile_Async)(PLASMA_enum norm, PLASMA_enum uplo, PLASMA_desc *A,
                                  PLASMA_R *value, PLASMA_sequence *sequence,
                                  PLASMA_request *request);

#endif

int PLASMA_NAME(geqp3)(int M, int N, PLASMA_S *A, int LDA, int *jpvt, PLASMA_S *tau, PLASMA_S *work,
                       PLASMA_R *rwork);
int PLASMA_NAME(geqp3_Tile)(PLASMA_desc *A, int *jpvt, PLASMA_S *tau, PLASMA_S *work,
                            PLASMA_R *rwork);
int PLASMA_NAME(geqp3_Tile_Async)(PLASMA_desc *A, int *jpvt, PLASMA_S *tau, PLASMA_S *work,
                                  PLASMA_R *rwork, PLASMA_sequence *sequence,
                                  PLASMA_request *request);
