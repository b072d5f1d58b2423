#include "blas/routines.h"

/* Of these we only take the addresses. */
#define DECLARE(field, name) void name(void);
#define ADDRESS(field, name) .field = (__typeof__(tegula_blas->field))(name),

// clang-format off
#define COMMON(X, p) X(amax, i##p##amax_) X(gemm, p##gemm_) X(gemv, p##gemv_) X(symv, p##symv_) \
    X(syrk, p##syrk_) X(trsm, p##trsm_) X(trsv, p##trsv_) X(trmm, p##trmm_) X(potrf, p##potrf_) \
    X(getrf, p##getrf_) X(getrf2, p##getrf2_) X(geqrt2, p##geqrt2_) X(geqrt3, p##geqrt3_) \
    X(larfg, p##larfg_) X(larf, p##larf_) X(larfy, p##larfy_) X(lahr2, p##lahr2_) X(gebal, p##gebal_) \
    X(laic1, p##laic1_) X(real_trexc, p##trexc_)
#define REAL(X, p) COMMON(X, p) X(hemv, p##symv_) X(herk, p##syrk_) X(syevd, p##syevd_) \
    X(signed_lu, p##laorhr_col_getrfnp2_) X(real_gesdd, p##gesdd_) X(lasq1, p##lasq1_)
#define COMPLEX(X, p) COMMON(X, p) X(hemv, p##hemv_) X(herk, p##herk_) X(heevd, p##heevd_) \
    X(complex_gesdd, p##gesdd_) X(signed_lu, p##launhr_col_getrfnp2_)

REAL(DECLARE, s) REAL(DECLARE, d) COMPLEX(DECLARE, c) COMPLEX(DECLARE, z)

const struct routines tegula_blas[] = {
    {REAL(ADDRESS, s)}, {REAL(ADDRESS, d)}, {COMPLEX(ADDRESS, c)}, {COMPLEX(ADDRESS, z)}};
// clang-format on
