/* The square root by the Schur method (Deadman, Higham and Ralha, 2013), and the logarithm by
 * inverse scaling and squaring (Al-Mohy and Higham, 2012): roots take T close to I, where a Pade
 * approximant is accurate. Both are the principal ones. */
#include "algorithms/schur/routines.h"
#include "algorithms/schur/sylvester.h"

/* Rounding would scatter a negative eigenvalue of a real matrix to both sides of the branch cut. So
 * its real Schur form comes first, even if it is given as complex. */
static bool schur_form_for_function(struct graph *graph, struct view a, struct schur *s)
{
    const enum precision precision = precision_of(a);
    if (!is_complex(precision))
        return schur_form(graph, a, true, s);
    *s = (struct schur){in_one_tile(graph, a), one_tile(graph, precision, a.rows, a.rows)};
    const struct scope scope = scope_open(graph);
    const struct view real = one_tile(graph, real_precision(precision), a.rows, a.rows);
    struct schur found;
    lacpy(graph, GENERAL, a, real);
    geadd(graph, region_of(GENERAL, WITH_DIAGONAL), -1, real, 1, s->t);
    const bool is_real = norm_now(graph, MAX_NORM, whole_matrix(s->t)) == 0,
               has_form = schur_form(graph, is_real ? real : a, true, &found);
    lacpy(graph, GENERAL, found.t, s->t);
    lacpy(graph, GENERAL, found.z, s->z);
    scope_close(graph, scope);
    if (!has_form || !is_real)
        return has_form;
    const double factor = scale_into_range(graph, s->t, 1);
    if (factor == 0 || !iterate_to_schur(graph, true, *s))
        return false;
    unscale(graph, factor, s->t);
    return true;
}

struct function_of {
    struct schur s;
    struct mirror diagonals;
    double norm; /* Frobenius's */
    bool is_singular;
};

static bool begin_function(struct graph *graph, struct view a, struct function_of *f)
{
    if (a.rows == 0 || !schur_form_for_function(graph, a, &f->s))
        return false;
    f->diagonals = fetch_diagonals(graph, f->s.t);
    f->norm = norm_now(graph, FROBENIUS_NORM, whole_matrix(f->s.t));
    f->is_singular = false;
    for (int64_t k = 0; k < a.rows && f->diagonals.block.data; k++) {
        const struct number z = eigenvalue_at(f->diagonals.block, k);
        f->is_singular |= z.re == 0 && z.im == 0;
        if (z.re < 0 && z.im == 0 && !is_complex(precision_of(a))) {
            fail_with(graph, NOT_REAL, a.rows + 1);
            return false;
        }
    }
    return f->diagonals.block.data;
}

/* A = Z T Z^H */
static void end_function(struct graph *graph, struct schur s, bool is_doubtful, struct view a)
{
    const struct view half = one_tile(graph, precision_of(a), a.rows, a.rows);
    gemm(graph, 1, s.z, s.t, 0, half);
    gemm(graph, 1, half, adjoint(s.z), 0, a);
    if (is_doubtful)
        fail_with(graph, NEARLY_SINGULAR, a.rows + 2);
    check_range(graph, a, a.rows + 3);
}

static void root_of_part(struct graph *graph, const struct function_of *f, struct span range)
{
    const enum precision precision = precision_of(f->s.t);
    const struct view t = f->s.t, own = at(t, range, range);
    struct sylvester e = {.sign = 1,
                          .least = is_single(precision) ? FLT_MIN : DBL_MIN,
                          .negligible = 4 * epsilon_of(precision) * f->norm};
    if (length_of(range) <= schur_blocking_for(graph->plan, precision, t.rows).sylvester) {
        task_schur_step(graph,
                        (struct schur_step){SQUARE_ROOT,
                                            {UPPER, UPPER},
                                            .sign = 1,
                                            .least = e.least,
                                            .negligible = e.negligible},
                        own, own, own);
        return;
    }
    const int64_t middle = middle_of(f->diagonals.block, range);
    const struct span halves[] = {span(range.start, middle), span(middle, range.end)};
    for (int k = 0; k < 2; k++) {
        root_of_part(graph, f, halves[k]);
        e.side[k] = triangle_at(t, f->diagonals.block, halves[k], false);
    }
    solve_triangular_sylvester(graph, e, at(t, halves[0], halves[1]));
}

/* Its residual is about eps times its norm squared. Returns whether that is small. */
static bool take_root(struct graph *graph, struct function_of *f)
{
    const double before = f->norm;
    struct gate quiet = gate_open(graph, FORGIVING);
    root_of_part(graph, f, span(0, f->s.t.rows));
    gate_close(graph, &quiet);
    f->norm = norm_now(graph, FROBENIUS_NORM, whole_matrix(f->s.t));
    return f->norm <=
           sqrt(before) * sqrt((double)f->s.t.rows / sqrt(epsilon_of(precision_of(f->s.t))));
}

void sqrtm(struct graph *graph, struct view a)
{
    struct function_of f;
    if (begin_function(graph, a, &f))
        end_function(graph, f.s, !take_root(graph, &f) || f.is_singular, a);
}

/* Sets the diagonal to that of log T, or with some roots to that of T^(1 / 2^roots) - I. Those
 * would otherwise lose their digits by cancellation. */
static void set_exact_diagonal(struct graph *graph, struct block diagonals, int roots,
                               struct view t)
{
    const struct mirror d = mirror_of_zeros(graph, precision_of(t), t.rows, 1);
    for (int64_t k = 0; k < t.rows && d.block.data; k++) {
        const struct number z = eigenvalue_at(diagonals, k);
        const double complex logarithm =
            clog(__builtin_complex(z.re, z.im + 0.0)) * ldexp(1, -roots);
        const double x = creal(logarithm), y = cimag(logarithm);
        entry_put(&d.block, k, 0,
                  roots == 0 ? number(x, y)
                             : number(expm1(x) * cos(y) - 2 * pow(sin(y / 2), 2), exp(x) * sin(y)));
    }
    copy_diagonal(graph, true, t, d.view);
}

/* log(I + X) is the integral of (I + s X)^-1 X over s from 0 to 1, and Gauss's rule gives its Pade
 * approximant. It is multiplied by the factor. */
static struct view pade_logarithm(struct graph *graph, struct view x, double factor)
{
    static const double nodes[] = {0, 0.4058451513773971669, 0.7415311855993944399,
                                   0.9491079123427585245},
                        weights[] = {0.4179591836734693878, 0.3818300505051189450,
                                     0.2797053914892766679, 0.1294849661688696933};
    const struct view sum = one_tile(graph, precision_of(x), x.rows, x.rows);
    for (int k = 1 - COUNT_OF(nodes); k < COUNT_OF(nodes); k++) {
        const struct scope scope = scope_open(graph);
        const int64_t width =
            min64(x.rows, schur_blocking_for(graph->plan, precision_of(x), x.rows).system);
        const struct view system = workspace(graph, precision_of(x), x.rows, x.rows, x.rows, width),
                          term = in_one_tile(graph, x);
        laset(graph, GENERAL, 0, 1, system);
        geadd(graph, region_of(GENERAL, WITH_DIAGONAL),
              (1 + copysign(nodes[k < 0 ? -k : k], k)) / 2, x, 1, system);
        gesv(graph, PARTIAL, system, NO_INPUT, term);
        geadd(graph, region_of(GENERAL, WITH_DIAGONAL), factor * weights[k < 0 ? -k : k] / 2, term,
              1, sum);
        scope_close(graph, scope);
    }
    return sum;
}

/* A zero eigenvalue is taken for a tiny one, so that the exponential still gives A back. */
static void perturb_zeros(struct graph *graph, const struct function_of *f)
{
    const struct block *d = &f->diagonals.block;
    const double tiny = fmax(1e-20 * (f->norm > 0 ? f->norm : 1), least_safe(d->precision));
    for (int64_t k = 0; k < d->rows; k++)
        if (larger_part(eigenvalue_at(*d, k)) == 0)
            entry_put(d, k, DIAGONAL, number(tiny, 0));
    copy_diagonal(graph, true, f->s.t, cols_at(f->diagonals.view, span(DIAGONAL, DIAGONAL + 1)));
}

void logm(struct graph *graph, struct view a)
{
    enum { MOST_ROOTS = 1000 };
    const double REACH = 0.25; /* of the approximant, in the one norm */
    struct function_of f;
    if (!begin_function(graph, a, &f))
        return;
    if (f.is_singular)
        perturb_zeros(graph, &f);
    const struct view x = one_tile(graph, precision_of(a), a.rows, a.rows);
    bool is_accurate = true;
    double distance = INFINITY;
    int roots = 0;
    while (roots == 0 || (distance > REACH && isfinite(distance) && roots < MOST_ROOTS)) {
        const struct scope scope = scope_open(graph);
        is_accurate &= take_root(graph, &f) || roots > 0;
        lacpy(graph, GENERAL, f.s.t, x);
        set_exact_diagonal(graph, f.diagonals.block, ++roots, x);
        distance = norm_now(graph, ONE_NORM, whole_matrix(x));
        scope_close(graph, scope);
    }
    if (!(distance <= REACH)) {
        fail_with(graph, OVERFLOWED, a.rows + 3);
        laset(graph, GENERAL, NAN, NAN, a);
        return;
    }
    f.s.t = pade_logarithm(graph, x, ldexp(1, roots));
    set_exact_diagonal(graph, f.diagonals.block, 0, f.s.t);
    end_function(graph, f.s, f.is_singular || !is_accurate, a);
}
