/* A view is a rectangle of a matrix, perhaps transposed or conjugated. Algorithms walk views along
 * axes, whose spans end wherever a tile of one of the operands does. So any tilings and offsets
 * work together, and every task's operand lies within one tile, or within one column of tiles. */
#ifndef TEGULA_TILES_VIEW_H
#define TEGULA_TILES_VIEW_H

#include "tiles/storage.h"

/* Offsets and sizes are those after the transposition. */
struct view {
    struct storage *storage;
    int64_t row, col, rows, cols;
    bool transposed, conjugated;
    bool is_joined;            /* it counts as one tile; see `joined` in codelets/tasks.h */
    struct cyclic_rows cyclic; /* only on a task's operand, which then is the stack of those rows */
};

struct span {
    int64_t start, end;
};

enum { MAX_GRIDS = 6 };

/* Cuts [0, length) wherever index + phase is a multiple of a grid's period. */
struct axis {
    int64_t length;
    int grids;
    struct grid_of_cuts {
        int64_t period, phase;
    } grid[MAX_GRIDS];
};

static inline struct view view_of(struct storage *storage)
{
    return (struct view){
        .storage = storage, .rows = storage->layout.rows, .cols = storage->layout.cols};
}

static inline enum precision precision_of(struct view a)
{
    return a.storage->layout.precision;
}

static inline struct view transpose(struct view a)
{
    return (struct view){a.storage,     a.col,        a.row,       a.cols, a.rows,
                         !a.transposed, a.conjugated, a.is_joined, {0}};
}

static inline struct view adjoint(struct view a)
{
    a.conjugated = !a.conjugated;
    return transpose(a);
}

static inline struct span span(int64_t start, int64_t end)
{
    return (struct span){start, end};
}

static inline int64_t length_of(struct span s)
{
    return s.end - s.start;
}

static inline struct view at(struct view a, struct span i, struct span j)
{
    return (struct view){a.storage,    a.row + i.start, a.col + j.start, length_of(i), length_of(j),
                         a.transposed, a.conjugated,    a.is_joined,     {0}};
}

static inline struct view rows_at(struct view a, struct span i)
{
    return at(a, i, span(0, a.cols));
}

static inline struct view cols_at(struct view a, struct span j)
{
    return at(a, span(0, a.rows), j);
}

/* From the diagonal entry k on. */
static inline struct view trailing(struct view a, int64_t k)
{
    return at(a, span(k, a.rows), span(k, a.cols));
}

static inline struct view cyclic_part(struct view a, struct cyclic_rows cyclic)
{
    a.cyclic = cyclic;
    return a;
}

/* After how many tiles the owners down each column repeat: 1 if no column is spread over ranks. */
static inline int64_t row_period(struct view a)
{
    return a.storage->period[a.transposed];
}

struct axis rows_of(struct view a);
struct axis cols_of(struct view a);

/* Cuts wherever either does; the length is the shorter one. */
struct axis merge(struct axis a, struct axis b);

/* The axis along which a view's diagonal blocks are square. */
struct axis diagonal_of(struct view a);

/* The span that begins at `start` and the one that ends at `end`, kept within the other bound. */
struct span span_after(const struct axis *axis, int64_t start, int64_t bound);
struct span span_before(const struct axis *axis, int64_t end, int64_t bound);

/* Takes the first span, or the last, off a range. */
struct span take_span(const struct axis *axis, bool last, struct span *range);

int64_t count_spans(const struct axis *axis);

/* Of tiles. */
bool has_several_rows(struct view a);
bool have_same_rows(struct view a, struct view b);

/* The first of the spans in a range, up to a cut near its middle; all of it, if it has no cut. */
struct span first_half(const struct axis *axis, struct span range);

// NOLINTBEGIN(bugprone-macro-parentheses): `s` is being declared
#define FOR_SPANS_IN(s, axis, from, to)                                                            \
    for (struct span s = span_after(&(axis), from, to); s.start < s.end;                           \
         s = span_after(&(axis), s.end, to))
#define FOR_SPANS(s, axis) FOR_SPANS_IN(s, axis, 0, (axis).length)
#define FOR_SPANS_BACKWARD(s, axis)                                                                \
    for (struct span s = span_before(&(axis), (axis).length, 0); s.start < s.end;                  \
         s = span_before(&(axis), s.start, 0))
/* Takes steps off a range of that length, each along an axis that may depend on the `rest`. */
#define FOR_STEPS(step, rest, length, axis_for_rest)                                               \
    for (struct span step, rest = span(0, length);                                                 \
         length_of(rest) > 0 &&                                                                    \
         (step = take_span((const struct axis[]){axis_for_rest}, false, &rest), true);)
// NOLINTEND(bugprone-macro-parentheses)

/* The tile under the view's first entry, and that entry's place in it as the tile is stored. */
struct datum *first_tile(struct view a, int64_t *row, int64_t *col);

bool views_overlap(struct view a, struct view b);

/* For a tile of its own memory that cores are about to fill. */
void prefer_huge_pages(struct view tile);

#endif
