/* The peers of bench/factors.py, with their default settings. Each holds one symmetric matrix,
 * which is given whole. The step is 'A' to analyse it, 'F' to factor it, which returns the factors'
 * entries, or 'S' to overwrite x with a solution. */
#include <dmumps_c.h>
#include <stdlib.h>
#include <string.h>
#include <suitesparse/cholmod.h>
#include <suitesparse/umfpack.h>

#define PEER(name)                                                                                 \
    double peer_##name(int step, int n, int *starts, int *rows, double *values, int is_definite,   \
                       double *x)

PEER(cholmod)
{
    static cholmod_common common;
    static cholmod_factor *factor;
    cholmod_sparse a = {n,    n, starts[n],   starts,       rows,           NULL, values,
                        NULL, 1, CHOLMOD_INT, CHOLMOD_REAL, CHOLMOD_DOUBLE, 1,    1};
    if (step == 'A') {
        if (factor)
            cholmod_free_factor(&factor, &common);
        cholmod_start(&common);
        factor = cholmod_analyze(&a, &common);
    } else if (step == 'F') {
        cholmod_factorize(&a, factor, &common);
    } else {
        cholmod_dense *found = cholmod_solve(
            CHOLMOD_A, factor, &(cholmod_dense){n, 1, n, n, x, NULL, CHOLMOD_REAL, CHOLMOD_DOUBLE},
            &common);
        memcpy(x, found->x, n * sizeof *x);
        cholmod_free_dense(&found, &common);
    }
    return common.lnz;
}

PEER(umfpack)
{
    static void *symbolic, *numeric;
    double info[UMFPACK_INFO] = {0},
           *b = step == 'S' ? memcpy(malloc(n * sizeof *x), x, n * sizeof *x) : NULL;
    if (step == 'A') {
        umfpack_di_free_symbolic(&symbolic);
        umfpack_di_symbolic(n, n, starts, rows, values, &symbolic, NULL, info);
    } else if (step == 'F') {
        umfpack_di_free_numeric(&numeric);
        umfpack_di_numeric(starts, rows, values, symbolic, &numeric, NULL, info);
    } else {
        umfpack_di_solve(UMFPACK_A, starts, rows, values, x, b, numeric, NULL, info);
    }
    free(b);
    return info[UMFPACK_LNZ] + info[UMFPACK_UNZ];
}

static void give_lower_triangle(DMUMPS_STRUC_C *m, int n, const int *starts, const int *rows,
                                const double *values)
{
    m->n = n;
    m->nnz = 0;
    m->irn = realloc(m->irn, starts[n] * sizeof(int));
    m->jcn = realloc(m->jcn, starts[n] * sizeof(int));
    m->a = realloc(m->a, starts[n] * sizeof(double));
    for (int j = 0; j < n; j++)
        for (int k = starts[j]; k < starts[j + 1]; k++)
            if (rows[k] >= j)
                m->irn[m->nnz] = rows[k] + 1, m->jcn[m->nnz] = j + 1, m->a[m->nnz++] = values[k];
}

/* It is silenced, and given room for delayed pivots. */
PEER(mumps)
{
    enum { START = -1, END = -2, WORLD = -987654 };
    static DMUMPS_STRUC_C m;
    if (step == 'A') {
        m.job = END;
        if (m.n)
            dmumps_c(&m);
        m.job = START, m.par = 1, m.sym = is_definite ? 1 : 2, m.comm_fortran = WORLD;
        dmumps_c(&m);
        m.icntl[0] = m.icntl[1] = m.icntl[2] = m.icntl[3] = 0;
        m.icntl[13] = is_definite ? m.icntl[13] : 200;
        give_lower_triangle(&m, n, starts, rows, values);
    }
    m.job = step == 'A' ? 1 : step == 'F' ? 2 : 3;
    m.rhs = x;
    dmumps_c(&m);
    return m.infog[28];
}
