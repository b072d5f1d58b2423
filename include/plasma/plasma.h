/* PLASMA 2.8's interface, on Tegula. Link libtegula_plasma. */
#ifndef PLASMA_H
#define PLASMA_H

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> PLASMA_Complex32_t;
typedef std::complex<double> PLASMA_Complex64_t;
extern "C" {
#else
#include <complex.h>
typedef float _Complex PLASMA_Complex32_t;
typedef double _Complex PLASMA_Complex64_t;
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef int PLASMA_enum;

#define CBLAS_SADDR(x) (&(x))

#define PlasmaByte 0
#define PlasmaInteger 1
#define PlasmaRealFloat 2
#define PlasmaRealDouble 3
#define PlasmaComplexFloat 4
#define PlasmaComplexDouble 5
#define PlasmaRM 101
#define PlasmaCM 102
#define PlasmaCCRB 103
#define PlasmaCRRB 104
#define PlasmaRCRB 105
#define PlasmaRRRB 106
#define PlasmaNoTrans 111
#define PlasmaTrans 112
#define PlasmaConjTrans 113
#define PlasmaUpper 121
#define PlasmaLower 122
#define PlasmaUpperLower 123
#define PlasmaNonUnit 131
#define PlasmaUnit 132
#define PlasmaLeft 141
#define PlasmaRight 142
#define PlasmaOneNorm 171
#define PlasmaTwoNorm 173
#define PlasmaFrobeniusNorm 174
#define PlasmaInfNorm 175
#define PlasmaMaxNorm 177
#define PlasmaGeneral 231
#define PlasmaNoVec 301
#define PlasmaVec 302
#define PlasmaIvec 303
#define PlasmaAllVec 304
#define PlasmaForward 391
#define PlasmaBackward 392
#define PlasmaColumnwise 401
#define PlasmaRowwise 402

#define PLASMA_VERSION_MAJOR 2
#define PLASMA_VERSION_MINOR 8
#define PLASMA_VERSION_MICRO 0
#define PLASMA_FALSE 0
#define PLASMA_TRUE 1

#define PLASMA_WARNINGS 1
#define PLASMA_ERRORS 2
#define PLASMA_AUTOTUNING 3
#define PLASMA_DAG 4

#define PLASMA_CONCURRENCY 1
#define PLASMA_TILE_SIZE 2
#define PLASMA_INNER_BLOCK_SIZE 3
#define PLASMA_SCHEDULING_MODE 4
#define PLASMA_HOUSEHOLDER_MODE 5
#define PLASMA_HOUSEHOLDER_SIZE 6
#define PLASMA_TRANSLATION_MODE 7
#define PLASMA_TNTPIVOTING_MODE 8
#define PLASMA_TNTPIVOTING_SIZE 9
#define PLASMA_EV_WSMODE 10
#define PLASMA_EV_TASKNB 11
#define PLASMA_EV_SMLSZE 12
#define PLASMA_STATIC_SCHEDULING 1
#define PLASMA_DYNAMIC_SCHEDULING 2
#define PLASMA_FLAT_HOUSEHOLDER 1
#define PLASMA_TREE_HOUSEHOLDER 2
#define PLASMA_INPLACE 1
#define PLASMA_OUTOFPLACE 2
#define PLASMA_TOURNAMENT_LU 1
#define PLASMA_TOURNAMENT_QR 2

#define PLASMA_SUCCESS 0
#define PLASMA_ERR_NOT_INITIALIZED (-101)
#define PLASMA_ERR_REINITIALIZED (-102)
#define PLASMA_ERR_NOT_SUPPORTED (-103)
#define PLASMA_ERR_ILLEGAL_VALUE (-104)
#define PLASMA_ERR_NOT_FOUND (-105)
#define PLASMA_ERR_OUT_OF_RESOURCES (-106)
#define PLASMA_ERR_INTERNAL_LIMIT (-107)
#define PLASMA_ERR_UNALLOCATED (-108)
#define PLASMA_ERR_FILESYSTEM (-109)
#define PLASMA_ERR_UNEXPECTED (-110)
#define PLASMA_ERR_SEQUENCE_FLUSHED (-111)

/* The m x n part at (i, j) of an lm x ln matrix in tile layout. The last two members are private.
 */
typedef struct {
    void *mat;
    PLASMA_enum dtyp;
    int mb, nb, bsiz, lm, ln, i, j, m, n, mt, nt;
    int ld;
    struct plasma_factors *factors;
} PLASMA_desc;

typedef struct {
    int status;
} PLASMA_request;

// clang-format off
#define PLASMA_REQUEST_INITIALIZER {PLASMA_SUCCESS}
// clang-format on

/* Only PLASMA_Sequence_Create makes one. A numerical failure shows in `status` after the wait. */
typedef struct {
    int status;
} PLASMA_sequence;

int PLASMA_Init(int cores);
int PLASMA_Init_Affinity(int cores, int *bindings);
int PLASMA_Finalize(void);
int PLASMA_Set(PLASMA_enum key, int value);
int PLASMA_Get(PLASMA_enum key, int *value);
int PLASMA_Enable(PLASMA_enum lever);
int PLASMA_Disable(PLASMA_enum lever);
int PLASMA_Version(int *major, int *minor, int *micro);

int PLASMA_Sequence_Create(PLASMA_sequence **sequence);
int PLASMA_Sequence_Wait(PLASMA_sequence *sequence);
int PLASMA_Sequence_Flush(PLASMA_sequence *sequence, PLASMA_request *request);
int PLASMA_Sequence_Destroy(PLASMA_sequence *sequence);

int PLASMA_Desc_Create(PLASMA_desc **A, void *mat, PLASMA_enum dtyp, int mb, int nb, int bsiz,
                       int lm, int ln, int i, int j, int m, int n);
int PLASMA_Desc_Destroy(PLASMA_desc **A);
int PLASMA_Dealloc_Handle(void **handle);
int PLASMA_Dealloc_Handle_Tile(PLASMA_desc **T);
int PLASMA_Lapack_to_Tile(void *a, int LDA, PLASMA_desc *A);
int PLASMA_Tile_to_Lapack(PLASMA_desc *A, void *a, int LDA);

#define PLASMA_EACH "plasma_routines.h"
#include "plasma_precisions.h"
#define PLASMA_EACH "plasma_mixed.h"
#include "plasma_precisions.h"
#define PLASMA_EACH "plasma_spectral.h"
#include "plasma_precisions.h"
#define PLASMA_EACH "plasma_auxiliary.h"
#include "plasma_precisions.h"

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
