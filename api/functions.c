/* Functions of a matrix, and the equations of Sylvester and Lyapunov. */
#include "api/arguments.h"

#include <inttypes.h>

static int run_function(struct call *call, int64_t n, struct matrix_argument a)
{
    struct arguments x = first_argument(call);
    n = take_size(&x, "n", n, a);
    choose_tiles_for(&x, a, n, n, n);
    const struct view A = take_matrix(&x, "a", a, n, n, READ_WRITE);
    return RUN(call, is_named(call, "expm") ? expm : is_named(call, "sqrtm") ? sqrtm : logm, A);
}

int tile_expm(struct call *call, tegula_matrix *A)
{
    return run_function(call, 0, TILES(A));
}

int array_expm(struct call *call, int64_t n, void *a, int64_t lda)
{
    return run_function(call, n, ARRAY(a));
}

SAME_ENTRY(tile_sqrtm, tile_expm)
SAME_ENTRY(tile_logm, tile_expm)
SAME_ENTRY(array_sqrtm, array_expm)
SAME_ENTRY(array_logm, array_expm)

/* m, n, A, B and C */
static void take_equation(struct arguments *x, int64_t m, int64_t n,
                          const struct matrix_argument given[3], struct view views[3])
{
    m = take_size(x, "m", m, given[0]);
    n = take_size(x, "n", n, given[1]);
    choose_tiles_for(x, given[2], max64(m, n), max64(m, n), max64(m, n));
    views[0] = take_matrix(x, "a", given[0], m, m, READ);
    views[1] = take_matrix(x, "b", given[1], n, n, READ);
    views[2] = take_matrix(x, "c", given[2], m, n, READ_WRITE);
}

static int run_sylvester(struct call *call, int64_t m, int64_t n,
                         const struct matrix_argument given[3])
{
    struct arguments x = first_argument(call);
    struct view v[3];
    take_equation(&x, m, n, given, v);
    return RUN(call, sylvester, v[0], v[1], v[2]);
}

int tile_sylvester(struct call *call, tegula_matrix *A, tegula_matrix *B, tegula_matrix *C)
{
    return run_sylvester(call, 0, 0,
                         (const struct matrix_argument[]){TILES(A), TILES(B), TILES(C)});
}

int array_sylvester(struct call *call, int64_t m, int64_t n, const void *a, int64_t lda,
                    const void *b, int64_t ldb, void *c, int64_t ldc)
{
    return run_sylvester(call, m, n,
                         (const struct matrix_argument[]){ARRAY(a), ARRAY(b), ARRAY(c)});
}

static int run_trsyl(struct call *call, tegula_trans trana, tegula_trans tranb, int64_t isgn,
                     int64_t m, int64_t n, const struct matrix_argument given[3], void *scale)
{
    struct arguments x = first_argument(call);
    struct view v[3];
    double scaled_by = 1;
    if (!call->typed && given->entries)
        call->precision = precision_of(((const tegula_matrix *)given->entries)->view);
    const bool adjoins_a = check_adjoint(call, x.next++, trana),
               adjoins_b = check_adjoint(call, x.next++, tranb);
    call_require(call, isgn == 1 || isgn == -1, x.next++,
                 "isgn is %" PRId64 ", but must be 1 or -1", isgn);
    take_equation(&x, m, n, given, v);
    take_pointer(&x, "scale", scale, 1);
    const int status =
        RUN(call, trsyl, v[0], adjoins_a, v[1], adjoins_b, (int)isgn, v[2], &scaled_by);
    if (status == 0 || status == 1)
        put_real(call, scale, scaled_by);
    return status;
}

int tile_trsyl(struct call *call, tegula_trans trana, tegula_trans tranb, int64_t isgn,
               tegula_matrix *A, tegula_matrix *B, tegula_matrix *C, double *scale)
{
    return run_trsyl(call, trana, tranb, isgn, 0, 0,
                     (const struct matrix_argument[]){TILES(A), TILES(B), TILES(C)}, scale);
}

int array_trsyl(struct call *call, tegula_trans trana, tegula_trans tranb, int64_t isgn, int64_t m,
                int64_t n, const void *a, int64_t lda, const void *b, int64_t ldb, void *c,
                int64_t ldc, void *scale)
{
    return run_trsyl(call, trana, tranb, isgn, m, n,
                     (const struct matrix_argument[]){ARRAY(a), ARRAY(b), ARRAY(c)}, scale);
}

static int run_lyapunov(struct call *call, tegula_time time, int64_t n, struct matrix_argument a,
                        struct matrix_argument c)
{
    struct arguments x = first_argument(call);
    const bool is_discrete = take_flag(&x, "time", (int)time, "CD") == 'D';
    n = take_size(&x, "n", n, a);
    choose_tiles_for(&x, a, n, n, n);
    const struct view A = take_matrix(&x, "a", a, n, n, READ),
                      C = take_matrix(&x, "c", c, n, n, READ_WRITE);
    return RUN(call, lyapunov, is_discrete, A, C);
}

int tile_lyapunov(struct call *call, tegula_time time, tegula_matrix *A, tegula_matrix *C)
{
    return run_lyapunov(call, time, 0, TILES(A), TILES(C));
}

int array_lyapunov(struct call *call, tegula_time time, int64_t n, const void *a, int64_t lda,
                   void *c, int64_t ldc)
{
    return run_lyapunov(call, time, n, ARRAY(a), ARRAY(c));
}
