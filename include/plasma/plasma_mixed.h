/* The solvers in mixed precision. plasma.h includes this once per precision, and the double ones
 * have them: PLASMA_MIXED(gesv) stands for PLASMA_dsgesv and PLASMA_zcgesv. */
#ifdef PLASMA_JOIN_MIXED

int PLASMA_MIXED(gesv)(int N, int NRHS, PLASMA_S *A, int LDA, int *IPIV, PLASMA_S *B, int LDB,
                       PLASMA_S *X, int LDX, int *ITER);
int PLASMA_MIXED(gesv_Tile)(PLASMA_desc *A, int *IPIV, PLASMA_desc *B, PLASMA_desc *X, int *ITER);
int PLASMA_MIXED(gesv_Tile_Async)(PLASMA_desc *A, int *IPIV, PLASMA_desc *B, PLASMA_desc *X,
                                  int *ITER, PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_MIXED(posv)(PLASMA_enum uplo, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_S *B,
                       int LDB, PLASMA_S *X, int LDX, int *ITER);
int PLASMA_MIXED(posv_Tile)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B, PLASMA_desc *X,
                            int *ITER);
int PLASMA_MIXED(posv_Tile_Async)(PLASMA_enum uplo, PLASMA_desc *A, PLASMA_desc *B, PLASMA_desc *X,
                                  int *ITER, PLASMA_sequence *sequence, PLASMA_request *request);

int PLASMA_MIXED(ungesv)(PLASMA_enum trans, int N, int NRHS, PLASMA_S *A, int LDA, PLASMA_S *B,
                         int LDB, PLASMA_S *X, int LDX, int *ITER);
int PLASMA_MIXED(ungesv_Tile)(PLASMA_enum trans, PLASMA_desc *A, PLASMA_desc *T, PLASMA_desc *B,
                              PLASMA_desc *X, int *ITER);
int PLASMA_MIXED(ungesv_Tile_Async)(PLASMA_enum trans, PLASMA_desc *A, PLASMA_desc *T,
                                    PLASMA_desc *B, PLASMA_desc *X, int *ITER,
                                    PLASMA_sequence *sequence, PLASMA_request *request);

#endif
