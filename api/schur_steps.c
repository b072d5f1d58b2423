/* gebal, gebak, gehrd, unghr, hseqr, trevc and trsen. */
#include "api/arguments.h"

static int run_gebal(struct call *call, tegula_balance job, int64_t n, struct matrix_argument a,
                     int64_t *ilo, int64_t *ihi, void *scale)
{
    struct arguments x = first_argument(call);
    const char letter = (char)take_flag(&x, "job", (int)job, "NPSB");
    n = take_size(&x, "n", n, a);
    choose_tiles_for(&x, a, n, n, 0);
    const struct view A = take_matrix(&x, "a", a, n, n, READ_WRITE);
    take_pointer(&x, "ilo", ilo, 1);
    take_pointer(&x, "ihi", ihi, 1);
    const struct view factors = call_reals(call, x.next, "scale", scale, n, WRITE);
    struct span range = {0, 0};
    const int status = RUN(call, gebal, letter, A, &range, factors);
    if (!status)
        *ilo = range.start + 1, *ihi = range.end;
    return status;
}

int tile_gebal(struct call *call, tegula_balance job, tegula_matrix *A, int64_t *ilo, int64_t *ihi,
               double *scale)
{
    return run_gebal(call, job, 0, TILES(A), ilo, ihi, scale);
}

int array_gebal(struct call *call, tegula_balance job, int64_t n, void *a, int64_t lda,
                int64_t *ilo, int64_t *ihi, void *scale)
{
    return run_gebal(call, job, n, ARRAY(a), ilo, ihi, scale);
}

static int run_gebak(struct call *call, tegula_balance job, tegula_side side, int64_t n,
                     int64_t ilo, int64_t ihi, const void *scale, int64_t m,
                     struct matrix_argument v)
{
    struct arguments x = first_argument(call);
    const char letter = (char)take_flag(&x, "job", (int)job, "NPSB");
    const enum side own_side = check_side(call, x.next++, side);
    n = take_size(&x, "n", n, v);
    choose_tiles_for(&x, v, n, n, 0);
    const struct span range = take_range(&x, n, ilo, ihi);
    const int of_scale = x.next++;
    m = call->typed ? take_size(&x, "m", m, v) : width_of(v);
    const struct view V = take_matrix(&x, "v", v, n, m, READ_WRITE),
                      factors = call_reals(call, of_scale, "scale", scale, n, READ);
    return RUN(call, gebak, letter, own_side, range, factors, V);
}

int tile_gebak(struct call *call, tegula_balance job, tegula_side side, int64_t ilo, int64_t ihi,
               const double *scale, tegula_matrix *V)
{
    return run_gebak(call, job, side, 0, ilo, ihi, scale, 0, TILES(V));
}

int array_gebak(struct call *call, tegula_balance job, tegula_side side, int64_t n, int64_t ilo,
                int64_t ihi, const void *scale, int64_t m, void *v, int64_t ldv)
{
    return run_gebak(call, job, side, n, ilo, ihi, scale, m, ARRAY(v));
}

/* gehrd or unghr */
static int run_with_tau(struct call *call, int64_t n, int64_t ilo, int64_t ihi,
                        struct matrix_argument a, const void *tau)
{
    struct arguments x = first_argument(call);
    const bool reduces = is_named(call, "gehrd");
    n = take_size(&x, "n", n, a);
    choose_tiles_for(&x, a, n, n, !reduces ? n : 0);
    const struct span range = take_range(&x, n, ilo, ihi);
    const int64_t length = max64(0, n - 1);
    const struct view A = take_matrix(&x, "a", a, n, n, READ_WRITE),
                      Tau = take_matrix(&x, "tau", (struct matrix_argument){tau, max64(1, length)},
                                        length, 1, reduces ? WRITE : READ);
    return RUN(call, reduces ? gehrd : unghr, range, A, Tau);
}

int tile_gehrd(struct call *call, int64_t ilo, int64_t ihi, tegula_matrix *A, tegula_matrix *tau)
{
    return run_with_tau(call, 0, ilo, ihi, TILES(A), tau);
}

SAME_ENTRY(tile_unghr, tile_gehrd)

int array_gehrd(struct call *call, int64_t n, int64_t ilo, int64_t ihi, void *a, int64_t lda,
                void *tau)
{
    return run_with_tau(call, n, ilo, ihi, ARRAY(a), tau);
}

int array_unghr(struct call *call, int64_t n, int64_t ilo, int64_t ihi, void *a, int64_t lda,
                const void *tau)
{
    return run_with_tau(call, n, ilo, ihi, ARRAY(a), tau);
}

static int run_hseqr(struct call *call, tegula_schur_job job, tegula_job compz, int64_t n,
                     int64_t ilo, int64_t ihi, struct matrix_argument h, struct value_arrays w,
                     struct matrix_argument z)
{
    struct arguments x = first_argument(call);
    const bool wants_t = take_flag(&x, "job", (int)job, "ES") == 'S';
    const int vectors = take_flag(&x, "compz", (int)compz, "NIV");
    n = take_size(&x, "n", n, h);
    choose_tiles_for(&x, h, n, n, vectors != 'N' ? n : 0);
    const struct span range = take_range(&x, n, ilo, ihi);
    const struct view H = take_matrix(&x, "h", h, n, n, wants_t ? READ_WRITE : READ);
    const struct eigenvalues values = take_values(&x, w, n);
    const struct view Z = take_matrix(&x, "z", z, n, n,
                                      vectors == 'V'   ? READ_WRITE
                                      : vectors == 'I' ? WRITE
                                                       : 0);
    return RUN(call, hseqr, wants_t, vectors == 'V', range, H, values, Z);
}

int tile_hseqr(struct call *call, tegula_schur_job job, tegula_job compz, int64_t ilo, int64_t ihi,
               tegula_matrix *H, tegula_complex_double *w, tegula_matrix *Z)
{
    return run_hseqr(call, job, compz, 0, ilo, ihi, TILES(H), (struct value_arrays){w, NULL},
                     TILES(Z));
}

int array_real_hseqr(struct call *call, tegula_schur_job job, tegula_job compz, int64_t n,
                     int64_t ilo, int64_t ihi, void *h, int64_t ldh, void *wr, void *wi, void *z,
                     int64_t ldz)
{
    return run_hseqr(call, job, compz, n, ilo, ihi, ARRAY(h), (struct value_arrays){wr, wi},
                     ARRAY(z));
}

int array_hseqr(struct call *call, tegula_schur_job job, tegula_job compz, int64_t n, int64_t ilo,
                int64_t ihi, void *h, int64_t ldh, void *w, void *z, int64_t ldz)
{
    return array_real_hseqr(call, job, compz, n, ilo, ihi, h, ldh, w, NULL, z, ldz);
}

static int run_trevc(struct call *call, tegula_sides side, tegula_how_many howmny,
                     const int *select, int64_t n, struct matrix_argument t,
                     const struct matrix_argument v[2], int64_t mm, int64_t *m)
{
    struct arguments x = first_argument(call);
    const int sides = take_flag(&x, "side", (int)side, "LRB"),
              which = take_flag(&x, "howmny", (int)howmny, "ABS");
    take_pointer(&x, "select", select, which == 'S' && (n > 0 || !call->typed));
    n = take_size(&x, "n", n, t);
    choose_tiles_for(&x, t, n, n, n);
    const struct view T = take_matrix(&x, "t", t, n, n, READ);
    const int of_mm = call->typed ? x.next + 4 : x.next + (sides == 'R');
    struct view vectors[2];
    check_size(call, of_mm, "mm", mm);
    for (int k = 0; k < 2; k++)
        vectors[k] =
            take_matrix(&x, k ? "vr" : "vl", v[k], n, call->typed ? min64(mm, n) : width_of(v[k]),
                        sides == "RL"[k] ? 0 : READ_WRITE);
    x.next += call->typed;
    take_pointer(&x, "m", m, 1);
    return RUN(call, trevc, which == 'S' ? select : NULL, which == 'B', T, vectors, of_mm, m);
}

int tile_trevc(struct call *call, tegula_sides side, tegula_how_many howmny, const int *select,
               tegula_matrix *T, tegula_matrix *VL, tegula_matrix *VR, int64_t *m)
{
    return run_trevc(call, side, howmny, select, 0, TILES(T),
                     (const struct matrix_argument[]){TILES(VL), TILES(VR)}, 0, m);
}

int array_trevc(struct call *call, tegula_sides side, tegula_how_many howmny, const int *select,
                int64_t n, const void *t, int64_t ldt, void *vl, int64_t ldvl, void *vr,
                int64_t ldvr, int64_t mm, int64_t *m)
{
    return run_trevc(call, side, howmny, select, n, ARRAY(t),
                     (const struct matrix_argument[]){ARRAY(vl), ARRAY(vr)}, mm, m);
}

static int run_trsen(struct call *call, tegula_sense job, tegula_job compq, const int *select,
                     int64_t n, struct matrix_argument t, struct matrix_argument q,
                     struct value_arrays w, int64_t *m, void *s, void *sep)
{
    struct arguments x = first_argument(call);
    const int sense = take_flag(&x, "job", (int)job, "NEVB");
    const bool has_q = take_flag(&x, "compq", (int)compq, "NV") == 'V',
               wants_s = sense == 'E' || sense == 'B';
    struct conditions found = {.wants_separation = sense == 'V' || sense == 'B'};
    take_pointer(&x, "select", select, n > 0 || !call->typed);
    n = take_size(&x, "n", n, t);
    choose_tiles_for(&x, t, n, n, has_q ? n : 0);
    const struct view T = take_matrix(&x, "t", t, n, n, READ_WRITE),
                      Q = take_matrix(&x, "q", q, n, n, has_q ? READ_WRITE : 0);
    const struct eigenvalues values = take_values(&x, w, n);
    take_pointer(&x, "m", m, 1);
    take_pointer(&x, "s", s, wants_s);
    take_pointer(&x, "sep", sep, found.wants_separation);
    const int status = RUN(call, trsen, select, T, Q, values, m, sense == 'N' ? NULL : &found);
    if ((status == 0 || status == 1) && wants_s)
        put_real(call, s, found.of_mean);
    if ((status == 0 || status == 1) && found.wants_separation)
        put_real(call, sep, found.separation);
    return status;
}

int tile_trsen(struct call *call, tegula_sense job, tegula_job compq, const int *select,
               tegula_matrix *T, tegula_matrix *Q, tegula_complex_double *w, int64_t *m, double *s,
               double *sep)
{
    return run_trsen(call, job, compq, select, 0, TILES(T), TILES(Q),
                     (struct value_arrays){w, NULL}, m, s, sep);
}

int array_real_trsen(struct call *call, tegula_sense job, tegula_job compq, const int *select,
                     int64_t n, void *t, int64_t ldt, void *q, int64_t ldq, void *wr, void *wi,
                     int64_t *m, void *s, void *sep)
{
    return run_trsen(call, job, compq, select, n, ARRAY(t), ARRAY(q), (struct value_arrays){wr, wi},
                     m, s, sep);
}

int array_trsen(struct call *call, tegula_sense job, tegula_job compq, const int *select, int64_t n,
                void *t, int64_t ldt, void *q, int64_t ldq, void *w, int64_t *m, void *s, void *sep)
{
    return array_real_trsen(call, job, compq, select, n, t, ldt, q, ldq, w, NULL, m, s, sep);
}
