/* What the kernels of the multifrontal method are given. This header is C and CUDA C++.
 *
 * A front is a dense square of k pivots and r other rows. Its *panel* is the first k columns, which
 * become factors; for L U the first k rows of the other columns follow below, transposed. Its
 * *update* is the other r x r entries, which are added to its parent. Pivots are sought among a
 * front's own k, so all sizes are known beforehand. */
#ifndef TEGULA_CODELETS_FRONTS_STEPS_H
#define TEGULA_CODELETS_FRONTS_STEPS_H

#include "codelets/entry.h"

enum factor_kind { CHOLESKY_FACTORS, LDL_FACTORS, LU_FACTORS };

enum { NO_FRONT = -1 };

struct front {
    int32_t pivots, rest;
    int32_t first; /* of its pivots, among all */
    int32_t parent, child, sibling;
    int32_t inner_children; /* that are in its group */
    bool is_open;           /* it has updates from other groups, and is begun by those */
    bool is_outer;          /* its update lies in its group's tile, and not in scratch */
    int64_t places;         /* the start of its other rows' places in the parent, which ascend */
    int64_t panel, update;  /* their starts in their tiles */
};

/* The *index* is a tile of integers. It begins with the fronts, children before parents, and has
 * the other lists at these offsets. */
struct forest {
    enum factor_kind kind;
    bool hermitian;
    int64_t order, vector_length; /* the second is that of all fronts together */
    int64_t places;
    int64_t starts, rows; /* A's entries, by the columns of the panels */
    int64_t origins;      /* each pivot's row in A, and then each one's column */
    int64_t strips;       /* pairs of a front and the number of one of its strips */
};

/* A GPU's block of threads takes so many rows or columns of a front. */
enum { FRONT_STRIP = 64 };

ANYWHERE int32_t count_strips(int32_t rows)
{
    return (rows + FRONT_STRIP - 1) / FRONT_STRIP;
}

/* Fronts that do not depend on each other. Their first strips come first. */
struct front_level {
    int64_t start, fronts, strips;
    int32_t widest, tallest;
};

/* The fronts that one task takes: many small ones, or a large one alone. Its tiles then are
 * matrices, and otherwise runs of entries. */
struct front_group {
    int32_t start, end;
    bool is_alone;
    struct front alone;
    const struct front_level *levels; /* in host memory */
    int64_t level_count;
    struct front_level open;
    int64_t panel_entries, outer_entries, inner_entries;
    double flops;
};

/* ASSEMBLE     adds the updates of another group to the open fronts, which it may first begin
 * ELIMINATE    assembles and factors small fronts
 * SETTLE       takes a large front's pivots from the dense factorization, and permutes its rest
 * DIVIDE       multiplies that rest by D^-1
 * SURVEY       looks at the pivots
 * FORWARD      solves with L, or with U^T; for a large front it only gathers the right-hand sides
 * BACKWARD     likewise with the other factor
 * DELIVER      copies a large front's part of the solution
 * MEASURE      finds the sizes that backward errors are made of */
enum front_step {
    ASSEMBLE,
    ELIMINATE,
    SETTLE,
    DIVIDE,
    SURVEY,
    FORWARD,
    BACKWARD,
    DELIVER,
    MEASURE
};

enum front_operand {
    OF_INDEX,
    OF_PIVOTS,  /* the exchanges in each front; then the places that its rows have come to */
    OF_SCALES,  /* a column for A's rows, and for L U one for its columns */
    OF_SIZES,   /* which only grow */
    OF_DETAILS, /* a row for each pivot */
    OF_VALUES,  /* A's; or the exchanges for SETTLE */
    OF_OTHERS,  /* another group's updates; the inner ones; or the residuals */
    OF_SIDES,
    OF_SOLUTION,
    OF_VECTORS,
    OF_UPDATES,
    OF_PANELS,
    FRONT_OPERANDS
};

/* SURVEY's sizes: the largest reciprocal of a pivot, which is infinite if Cholesky has failed; and
 * 1 if one was replaced. Its details: the pivot, of which a 2 x 2 one gives two with its
 * determinant and inertia; the largest entry of L below its front's pivots; and where its row has
 * come to. */
enum { WORST_PIVOT, IS_PERTURBED, SURVEY_SIZES };
enum { PIVOT_RE, PIVOT_IM, PIVOT_GROWTH, PIVOT_PLACE, PIVOT_DETAILS };

/* MEASURE's, for each column: as they are, and then scaled. */
enum { SIZE_OF_R, SIZE_OF_X, SIZE_OF_B, SCALED_SIZES, MEASURED_SIZES = 2 * SCALED_SIZES };

struct front_task {
    enum front_step step;
    struct forest forest;
    struct front_group group;
    struct {
        int32_t start, end;
        bool is_alone;
    } source;
    bool begins;
    bool transposed, conjugated; /* the system; its right-hand sides and solution */
    bool is_scaled;              /* those belong to the scaled matrix */
    bool adds;                   /* to the solution */
    double sign;                 /* by which the matrix was multiplied */
    int64_t columns;
};

struct front_work {
    struct front_task task;
    struct block on[FRONT_OPERANDS];
};

enum { MOST_SWEPT = 160, MOST_CROWDED = 14 };

/* A *sweep* is FORWARD or BACKWARD through groups that follow each other, so that a GPU can take
 * them side by side. Its strips in the index begin with some crowded levels of tiny fronts, which
 * have one pair each. The others follow, each after those that it needs going forward. */
struct front_route {
    int32_t groups, crowded;
    int64_t starts[MOST_CROWDED + 2];
};

struct front_sweep {
    struct front_work work; /* without a group and its panels */
    struct front_route route;
    struct {
        const struct front_group *fronts; /* in host memory */
        struct block panels;
    } groups[MOST_SWEPT];
};

static inline struct front_work work_on_group(const struct front_sweep *sweep, int k)
{
    struct front_work work = sweep->work;
    work.task.group = *sweep->groups[k].fronts;
    work.on[OF_PANELS] = sweep->groups[k].panels;
    return work;
}

/* A is scaled to entries near 1. A pivot within rounding of zero gets a stand-in, about sqrt(eps),
 * whose digits tell it from any other. */
ANYWHERE double least_pivot(enum precision precision)
{
    return 4 * (precision == FLOAT || precision == COMPLEX_FLOAT ? FLT_EPSILON : DBL_EPSILON);
}

ANYWHERE double stand_in_pivot(enum precision precision)
{
    return precision == FLOAT || precision == COMPLEX_FLOAT ? 0x1.9e3778p-12 : 0x1.9e3779b97fp-27;
}

/* A candidate for a pivot. */
struct pick {
    double size;
    int row;
};

ANYWHERE int64_t panel_height(enum factor_kind kind, const struct front *f)
{
    return f->pivots + (int64_t)f->rest * (kind == LU_FACTORS ? 2 : 1);
}

/* One of the two factors in a panel, as a lower triangle with the rest below it. */
struct front_factor {
    bool is_transposed; /* the triangle is U's */
    bool is_unit, is_conjugated;
};

ANYWHERE struct front_factor factor_of(const struct forest *forest, bool is_upper)
{
    const bool is_lu = forest->kind == LU_FACTORS;
    const struct front_factor factor = {is_lu && is_upper,
                                        is_lu ? !is_upper : forest->kind == LDL_FACTORS,
                                        !is_lu && is_upper && forest->hermitian};
    return factor;
}

ANYWHERE struct front_factor factor_to_solve(const struct front_task *task)
{
    return factor_of(&task->forest, (task->step == FORWARD) == task->transposed);
}

#endif
