/* codelets/fronts/team.h for a core. Its includer defines REAL, IS_COMPLEX and ENTRY_POINT. */
#include "codelets/cpu/typed.h"

#include "codelets/cpu/one_front.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the indices are being declared
#define FOR_COLUMNS(j, start, end) for (int j = (start), j##_end = (end); j < j##_end; j++)
#define FOR_LANES(i, start, end) _Pragma("GCC ivdep") FOR_COLUMNS(i, start, end)
// NOLINTEND(bugprone-macro-parentheses)
#define FOR_TEAM FOR_COLUMNS
#define best_in_team(pick) (pick)

GENERIC void note_size(double *place, double size)
{
    *place = size > *place ? size : *place;
}

GENERIC T *inner_update(const struct front_work *w, const struct front *f)
{
    return ((T **)w->on[OF_OTHERS]
                .data)[f - (const struct front *)w->on[OF_INDEX].data - w->task.group.start];
}

#include "codelets/fronts/team.h"

#include "codelets/fronts/pivot_block.h"

/* From these on, the BLAS is worth its calls: pivots, and products in a solve. */
enum { MANY_PIVOTS = 24, MANY_PRODUCTS = 4096 };

static struct block block_at(const struct front_work *w, struct panel p, int64_t rows, int64_t cols)
{
    return (struct block){(char *)p.a, rows, cols, p.ld, .precision = w->on[OF_PANELS].precision};
}

static void update_by_ldl(const struct device *dev, struct panel p, struct block rest,
                          struct block u)
{
    const struct block undivided = scratch(dev, rest.precision, p.r, p.k);
    if (!undivided.data)
        return;
    for (int j = 0; j < p.k; j++)
        FOR_LANES(i, 0, p.r)
            ((T *)undivided.data)[i + j * undivided.ld] = ENTRY(p, p.k + i, j);
    divide_rest(p, 0, p.r);
    for (int64_t j = 0; j < p.r; j += FRONT_STRIP) {
        const struct block strip = row_part(undivided, j, min64(j + FRONT_STRIP, p.r));
        blas_gemm(dev, -1, row_part(rest, j, p.r),
                  p.hermitian ? adjoined(strip) : transposed(strip), 1,
                  part(u, j, j, p.r - j, strip.rows));
    }
    scratch_free(dev, undivided);
}

/* Each row x of the rest becomes x F^-T, for the other factor F. */
GENERIC void solve_for_rest(const struct device *dev, const struct front_work *w, struct panel p,
                            struct block panel, bool is_upper)
{
    const struct front_factor own = factor_of(&w->task.forest, is_upper),
                              other = factor_of(&w->task.forest, !is_upper);
    if (p.k >= MANY_PIVOTS) {
        const struct block t = triangle_in(panel, other);
        blas_trsm(dev, RIGHT, UPPER, other.is_unit ? UNIT : NON_UNIT, 1,
                  other.is_conjugated ? adjoined(t) : transposed(t), rest_in(panel, p.r, own));
        return;
    }
    for (int j = 0; j < p.k; j++) {
        T *to = rest_at(p, own, j);
        for (int c = 0; c < j; c++) {
            const T factor = triangle_at(p, other, j, c), *from = rest_at(p, own, c);
            FOR_LANES(i, 0, p.r)
                to[i] -= from[i] * factor;
        }
        const T d = other.is_unit ? 1 : invert_pivot(p, j);
        FOR_LANES(i, 0, other.is_unit ? 0 : p.r)
            to[i] *= d;
    }
}

GENERIC bool eliminate(const struct device *dev, const struct front_work *w, const struct front *f)
{
    const enum factor_kind kind = w->task.forest.kind;
    const struct panel p = panel_of(w, f);
    const struct block panel = block_at(w, p, p.ld, p.k), top = row_part(panel, 0, p.k),
                       rest = part(panel, p.k, 0, p.r, p.k),
                       u = block_at(w, update_of(w, f), p.r, p.r);
    assemble(w, f, 0, p.k + p.r);
    if (p.k < MANY_PIVOTS || kind == LDL_FACTORS)
        factor_pivot_block(w, p);
    else if (kind == CHOLESKY_FACTORS)
        blas_try_potrf(dev, top);
    else
        blas_getrf(dev, top, (struct block){(char *)p.exchanges, p.k, 1, p.k, .precision = INTEGER},
                   0);
    for (int j = 0; j < p.k && kind == CHOLESKY_FACTORS; j++)
        if (!(diagonal_entry(p, j).re > 0))
            return false;
    if (kind != CHOLESKY_FACTORS && !dev->worker->status)
        settle_pivots(w, p);
    if (p.r == 0 || dev->worker->status)
        return true;
    permute_rest(w, p, 0, p.r);
    solve_for_rest(dev, w, p, panel, false);
    if (kind == CHOLESKY_FACTORS) {
        blas_rank_k(dev, true, LOWER, -1, rest, 1, u);
    } else if (kind == LDL_FACTORS) {
        update_by_ldl(dev, p, rest, u);
    } else {
        solve_for_rest(dev, w, p, panel, true);
        blas_gemm(dev, -1, rest, transposed(row_part(panel, p.k + p.r, p.ld)), 1, u);
    }
    return true;
}

GENERIC void substitute_forward(struct panel p, struct front_factor factor, T *v)
{
    for (int j = 0; j < p.k; j++) {
        const T x = v[j] = factor.is_unit ? v[j] : v[j] * invert_pivot(p, j);
        const T *column = &ENTRY(p, factor.is_transposed ? p.r : 0, j);
        FOR_LANES(i, j + 1, factor.is_transposed ? p.k : 0)
            v[i] -= ENTRY(p, j, i) * x;
        FOR_LANES(i, factor.is_transposed ? p.k : j + 1, p.k + p.r)
            v[i] -= column[i] * x;
    }
}

GENERIC void substitute_backward(struct panel p, struct front_factor factor, T *v)
{
    for (int j = p.k - 1; j >= 0; j--) {
        const T *column = &ENTRY(p, factor.is_transposed ? p.r : 0, j);
        T sum = 0;
        for (int i = j + 1; i < p.k && factor.is_transposed; i++)
            sum += ENTRY(p, j, i) * v[i];
#pragma omp simd reduction(+ : sum)
        for (int i = factor.is_transposed ? p.k : j + 1; i < p.k + p.r; i++)
            sum += conjugate_if(factor.is_conjugated, column[i]) * v[i];
        v[j] = factor.is_unit ? v[j] - sum : (v[j] - sum) * invert_pivot(p, j);
    }
}

GENERIC void substitute(const struct device *dev, const struct front_work *w, const struct front *f)
{
    const struct panel p = panel_of(w, f);
    const struct front_factor factor = factor_to_solve(&w->task);
    const int64_t columns = w->task.columns;
    const bool is_forward = w->task.step == FORWARD, is_alone = w->task.group.is_alone,
               by_blas = columns > 1 && columns * p.k * (p.k + p.r) >= MANY_PRODUCTS;
    for (int64_t c = 0; c < columns; c++) {
        if (is_forward)
            gather_sides(w, f, c);
        else
            gather_known(w, f, p, c);
        if (!is_alone && !by_blas && is_forward)
            substitute_forward(p, factor, vector_of(w, f, c));
        else if (!is_alone && !by_blas)
            substitute_backward(p, factor, vector_of(w, f, c));
    }
    if (!is_alone && by_blas)
        substitute_in_front(dev, w, f);
    for (int64_t c = 0; c < columns && !is_alone && !is_forward; c++)
        deliver(w, f, c);
}

GENERIC bool work_on(const struct device *dev, const struct front_work *w, const struct front *f,
                     int start, int end)
{
    const enum front_step step = w->task.step;
    if (step == ELIMINATE)
        return eliminate(dev, w, f);
    if (step == ASSEMBLE)
        assemble(w, f, start, end);
    else if (step == SETTLE && start == end)
        take_exchanges(w, f);
    else if (step == SETTLE)
        permute_rest(w, panel_of(w, f), start, end);
    else if (step == DIVIDE)
        divide_rest(panel_of(w, f), start, end);
    else if (step == SURVEY)
        survey_front(w, f);
    else if (step == FORWARD || step == BACKWARD)
        substitute(dev, w, f);
    for (int64_t c = 0; c < w->task.columns && step >= DELIVER; c++)
        if (step == DELIVER)
            deliver(w, f, c);
        else
            measure_rows(w, c, start, end);
    return true;
}

#ifdef __x86_64__
__attribute__((flatten, target("avx2,fma"))) static bool work_with_avx2(const struct device *dev,
                                                                        const struct front_work *w,
                                                                        const struct front *f,
                                                                        int start, int end)
{
    return work_on(dev, w, f, start, end);
}
#endif

bool ENTRY_POINT(const struct device *dev, const struct front_work *work, const struct front *front,
                 int start, int end)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return work_with_avx2(dev, work, front, start, end);
#endif
    return work_on(dev, work, front, start, end);
}
