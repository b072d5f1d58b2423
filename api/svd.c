/* gesvd, gesdd and gelsd. */
#include "algorithms/spectral/svd.h"
#include "api/qr.h"

#include <float.h>
#include <math.h>

struct jobs {
    int u, vt;
};

static int check_job(struct call *call, int position, const char *name, tegula_job job)
{
    return check_flag(call, position, name, (int)job, "NSAO");
}

/* They are the first two arguments after any sequence. */
static struct jobs check_jobs(struct call *call, tegula_job jobu, tegula_job jobvt)
{
    const int first = call->typed ? 1 : 2, u = check_job(call, first, "jobu", jobu),
              vt = check_job(call, first + 1, "jobvt", jobvt);
    call_require(call, u != TEGULA_OVERWRITING_VECTORS || vt != u, first + 1,
                 "only one of U and VT can overwrite A");
    return (struct jobs){u, vt};
}

static struct jobs jobs_for(int job, int64_t m, int64_t n)
{
    const int other = job == TEGULA_OVERWRITING_VECTORS ? TEGULA_ECONOMY_VECTORS : job;
    return m >= n ? (struct jobs){job, other} : (struct jobs){other, job};
}

/* Returns U, or for the adjoint of A, V. `matrix` is a tile-level one or an array. */
static struct view call_vectors(struct call *call, int position, int job, bool is_vt, struct view a,
                                void *matrix, int64_t ld)
{
    const int64_t count = job == TEGULA_ALL_VECTORS ? a.rows : min64(a.rows, a.cols),
                  rows = is_vt ? count : a.rows, cols = is_vt ? a.rows : count;
    if (job == TEGULA_NO_VECTORS || job == TEGULA_OVERWRITING_VECTORS)
        return job == TEGULA_NO_VECTORS ? NO_INPUT : cols_at(a, span(0, count));
    const char *name = (const char *[]){"U", "VT", "u", "vt"}[2 * call->typed + is_vt];
    const struct view given = call->typed
                                  ? call_array(call, position, name, matrix, rows, cols, ld, WRITE)
                                  : call_matrix(call, position, name, matrix, WRITE);
    check_shape(call, position, name, given, rows, cols);
    return is_vt ? adjoint(given) : given;
}

/* s is the argument at `position`. */
static int decompose(struct call *call, struct jobs jobs, struct view a, int position, void *s,
                     void *u, int64_t ldu, void *vt, int64_t ldvt)
{
    const struct view values = call_reals(call, position, "s", s, min64(a.rows, a.cols), WRITE),
                      left = call_vectors(call, position + 1, jobs.u, false, a, u, ldu),
                      right = call_vectors(call, position + 2 + call->typed, jobs.vt, true,
                                           adjoint(a), vt, ldvt);
    return RUN(call, gesvd, a, values, left, right);
}

int tile_gesvd(struct call *call, tegula_job jobu, tegula_job jobvt, tegula_matrix *A, double *s,
               tegula_matrix *U, tegula_matrix *VT)
{
    const struct jobs jobs = check_jobs(call, jobu, jobvt);
    return decompose(call, jobs, call_matrix(call, 4, "A", A, READ_WRITE), 5, s, U, 0, VT, 0);
}

int tile_gesdd(struct call *call, tegula_job job, tegula_matrix *A, double *s, tegula_matrix *U,
               tegula_matrix *VT)
{
    const int wanted = check_job(call, 2, "job", job);
    const struct view a = call_matrix(call, 3, "A", A, READ_WRITE);
    return decompose(call, jobs_for(wanted, a.rows, a.cols), a, 4, s, U, 0, VT, 0);
}

/* m is the argument at `position`. */
static int decompose_array(struct call *call, struct jobs jobs, int position, int64_t m, int64_t n,
                           void *a, int64_t lda, void *s, void *u, int64_t ldu, void *vt,
                           int64_t ldvt)
{
    check_sizes(call, position, m, n);
    const bool has_vectors = jobs.u != TEGULA_NO_VECTORS || jobs.vt != TEGULA_NO_VECTORS;
    call_qr_tiles(call, m >= n ? QR : LQ, m, n, has_vectors ? min64(m, n) : 0, gpus_of(a));
    const bool is_written =
        m != n || jobs.u == TEGULA_OVERWRITING_VECTORS || jobs.vt == TEGULA_OVERWRITING_VECTORS;
    return decompose(
        call, jobs,
        call_array(call, position + 2, "a", a, m, n, lda, is_written ? READ_WRITE : READ),
        position + 4, s, u, ldu, vt, ldvt);
}

int array_gesvd(struct call *call, tegula_job jobu, tegula_job jobvt, int64_t m, int64_t n, void *a,
                int64_t lda, void *s, void *u, int64_t ldu, void *vt, int64_t ldvt)
{
    return decompose_array(call, check_jobs(call, jobu, jobvt), 3, m, n, a, lda, s, u, ldu, vt,
                           ldvt);
}

int array_gesdd(struct call *call, tegula_job job, int64_t m, int64_t n, void *a, int64_t lda,
                void *s, void *u, int64_t ldu, void *vt, int64_t ldvt)
{
    return decompose_array(call, jobs_for(check_job(call, 1, "job", job), m, n), 2, m, n, a, lda, s,
                           u, ldu, vt, ldvt);
}

/* s is the argument at `position`. */
static int solve(struct call *call, struct view a, struct view b, int position, void *s,
                 double rcond, int64_t *rank)
{
    const struct view values =
        s ? call_reals(call, position, "s", s, min64(a.rows, a.cols), WRITE) : NO_INPUT;
    call_require(call, !isnan(rcond), position + 1, "rcond is NaN");
    call_sign(call, &rcond, sizeof rcond);
    const struct view found =
        rank ? call_column(call, position + 2, "rank", INTEGER64, rank, 1, WRITE) : NO_INPUT;
    return RUN(call, gelsd, a, b,
               rcond > 0 && rcond < 1
                   ? rcond
                   : (is_single(call->precision) ? FLT_EPSILON : DBL_EPSILON) / 2,
               values, found);
}

int tile_gelsd(struct call *call, tegula_matrix *A, tegula_matrix *B, double *s, double rcond,
               int64_t *rank)
{
    const struct view a = call_matrix(call, 2, "A", A, READ_WRITE),
                      b = call_matrix(call, 3, "B", B, READ_WRITE);
    check_shape(call, 3, "B", b, max64(a.rows, a.cols), b.cols);
    return solve(call, a, b, 4, s, rcond, rank);
}

int array_gelsd(struct call *call, int64_t m, int64_t n, int64_t nrhs, void *a, int64_t lda,
                void *b, int64_t ldb, void *s, double rcond, int64_t *rank)
{
    check_sizes(call, 1, m, n);
    check_size(call, 3, "nrhs", nrhs);
    call->request.family = s ? &svd_family : &qr_family;
    call_qr_tiles(call, m >= n ? QR : LQ, m, n, 0, gpus_of(a));
    const struct view A = call_array(call, 4, "a", a, m, n, lda, READ_WRITE);
    call->tiling.mb = m >= n ? call->tiling.mb : call->tiling.nb;
    return solve(call, A, call_sides(call, 6, b, max64(m, n), nrhs, ldb), 8, s, rcond, rank);
}
