/* The eigenproblem of a tridiagonal matrix. */
#include "algorithms/spectral/eigen.h"
#include "api/operands.h"

/* The array level has no sequence, and a leading dimension after z. */
static int run_stedc(struct call *call, tegula_job job, int64_t n, void *d, void *e, void *z,
                     int64_t ldz)
{
    const int first = call->typed ? 1 : 2;
    const int wanted = check_flag(call, first, "job", (int)job, "NVI");
    const enum access access = wanted == TEGULA_VECTORS ? READ_WRITE : WRITE;
    check_size(call, first + 1, "n", n);
    struct view vectors = NO_INPUT;
    if (wanted != TEGULA_NO_VECTORS && !call->typed) {
        vectors = call_matrix(call, first + 4, "Z", z, access);
        check_shape(call, first + 4, "Z", vectors, n, n);
    } else {
        call_tiles(call, n, n, wanted == TEGULA_NO_VECTORS ? 0 : n,
                   gpus_of(wanted == TEGULA_NO_VECTORS ? d : z));
    }
    const struct view diagonal = call_reals(call, first + 2, "d", d, n, READ_WRITE),
                      beside = call_reals(call, first + 3, "e", e, max64(1, n) - 1, READ);
    if (wanted != TEGULA_NO_VECTORS && call->typed)
        vectors = call_array(call, first + 4, "z", z, n, n, ldz, access);
    return RUN(call, stedc, call->precision, diagonal, beside, wanted == TEGULA_VECTORS, vectors);
}

int tile_stedc(struct call *call, tegula_job job, int64_t n, double *d, double *e, tegula_matrix *Z)
{
    call->precision = DOUBLE;
    return run_stedc(call, job, n, d, e, Z, 0);
}

int array_stedc(struct call *call, tegula_job job, int64_t n, void *d, void *e, void *z,
                int64_t ldz)
{
    return run_stedc(call, job, n, d, e, z, ldz);
}
