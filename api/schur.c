/* geev and gees. */
#include "api/arguments.h"

static int run_geev(struct call *call, tegula_job jobvl, tegula_job jobvr, int64_t n,
                    struct matrix_argument a, struct value_arrays w, struct matrix_argument vl,
                    struct matrix_argument vr)
{
    struct arguments x = first_argument(call);
    const bool left = take_flag(&x, "jobvl", (int)jobvl, "NV") == 'V',
               right = take_flag(&x, "jobvr", (int)jobvr, "NV") == 'V';
    n = take_size(&x, "n", n, a);
    choose_tiles_for(&x, a, n, n, left || right ? n : 0);
    const struct view A = take_matrix(&x, "a", a, n, n, READ);
    const struct eigenvalues values = take_values(&x, w, n);
    const struct view VL = take_matrix(&x, "vl", vl, n, n, left ? WRITE : 0),
                      VR = take_matrix(&x, "vr", vr, n, n, right ? WRITE : 0);
    return RUN(call, geev, A, values, (const struct view[]){VL, VR});
}

int tile_geev(struct call *call, tegula_job jobvl, tegula_job jobvr, tegula_matrix *A,
              tegula_complex_double *w, tegula_matrix *VL, tegula_matrix *VR)
{
    return run_geev(call, jobvl, jobvr, 0, TILES(A), (struct value_arrays){w, NULL}, TILES(VL),
                    TILES(VR));
}

int array_real_geev(struct call *call, tegula_job jobvl, tegula_job jobvr, int64_t n, const void *a,
                    int64_t lda, void *wr, void *wi, void *vl, int64_t ldvl, void *vr, int64_t ldvr)
{
    return run_geev(call, jobvl, jobvr, n, ARRAY(a), (struct value_arrays){wr, wi}, ARRAY(vl),
                    ARRAY(vr));
}

int array_geev(struct call *call, tegula_job jobvl, tegula_job jobvr, int64_t n, const void *a,
               int64_t lda, void *w, void *vl, int64_t ldvl, void *vr, int64_t ldvr)
{
    return array_real_geev(call, jobvl, jobvr, n, a, lda, w, NULL, vl, ldvl, vr, ldvr);
}

struct callers_function {
    enum precision precision;
    any_function *select;
};

static bool ask_caller(const void *state, struct number z)
{
    const struct callers_function *f = state;
    const double complex value = __builtin_complex(z.re, z.im);
    switch (f->precision) {
    case FLOAT:
        return ((tegula_sselect *)f->select)(&(float){(float)z.re}, &(float){(float)z.im});
    case DOUBLE:
        return ((tegula_dselect *)f->select)(&z.re, &z.im);
    case COMPLEX_FLOAT:
        return ((tegula_cselect *)f->select)(&(float complex){(float complex)value});
    default:
        return ((tegula_zselect *)f->select)(&value);
    }
}

static int run_gees(struct call *call, tegula_job jobvs, tegula_sort sort, any_function *select,
                    int64_t n, struct matrix_argument a, int64_t *sdim, struct value_arrays w,
                    struct matrix_argument vs)
{
    struct arguments x = first_argument(call);
    const bool has_vectors = take_flag(&x, "jobvs", (int)jobvs, "NV") == 'V',
               sorts = take_flag(&x, "sort", (int)sort, "NS") == 'S';
    call_require(call, select || !sorts, x.next++, "select is NULL");
    n = take_size(&x, "n", n, a);
    choose_tiles_for(&x, a, n, n, has_vectors ? n : 0);
    const struct view A = take_matrix(&x, "a", a, n, n, READ_WRITE);
    take_pointer(&x, "sdim", sdim, 1);
    const struct eigenvalues values = take_values(&x, w, n);
    const struct view VS = take_matrix(&x, "vs", vs, n, n, has_vectors ? WRITE : 0);
    const struct callers_function f = {call->typed ? call->precision : COMPLEX_DOUBLE, select};
    return RUN(call, gees, (struct selector){sorts ? ask_caller : NULL, &f}, A, sdim, values, VS);
}

int tile_gees(struct call *call, tegula_job jobvs, tegula_sort sort, tegula_zselect *select,
              tegula_matrix *A, int64_t *sdim, tegula_complex_double *w, tegula_matrix *VS)
{
    return run_gees(call, jobvs, sort, (any_function *)select, 0, TILES(A), sdim,
                    (struct value_arrays){w, NULL}, TILES(VS));
}

int array_real_gees(struct call *call, tegula_job jobvs, tegula_sort sort, any_function *select,
                    int64_t n, void *a, int64_t lda, int64_t *sdim, void *wr, void *wi, void *vs,
                    int64_t ldvs)
{
    return run_gees(call, jobvs, sort, select, n, ARRAY(a), sdim, (struct value_arrays){wr, wi},
                    ARRAY(vs));
}

int array_gees(struct call *call, tegula_job jobvs, tegula_sort sort, any_function *select,
               int64_t n, void *a, int64_t lda, int64_t *sdim, void *w, void *vs, int64_t ldvs)
{
    return array_real_gees(call, jobvs, sort, select, n, a, lda, sdim, w, NULL, vs, ldvs);
}
