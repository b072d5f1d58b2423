/* A matrix as the command holds it: column-major, in double or double complex. */
#ifndef TEGULA_CLI_DENSE_H
#define TEGULA_CLI_DENSE_H

#include "cli/command.h"

#include <complex.h>
#include <math.h>
#include <stddef.h>

struct dense {
    int64_t rows, cols;
    bool is_complex;
    bool is_vector;          /* its file had one dimension */
    int part;                /* its number, if it is divided */
    int64_t non_finite_line; /* the first line of its file with a NaN or an Inf, or 0 */
    double *values;          /* a complex entry takes two */

    /* If the ranks hold it in parts, it has this and no values. */
    const struct divided *divided;
};

/* Of each row, the sum of the moduli or the largest part of an entry; that of each column; and the
 * real parts of the diagonal. */
enum measure { ROW_SUMS, ROW_SIZES, COLUMN_SIZES, DIAGONAL };

/* The functions below, as cli/parts.c has them. An entry is counted by columns, and -1 is none. */
struct divided {
    bool (*make_complex)(const struct dense *);
    int64_t (*first_beyond)(const struct dense *, double, double complex *);
    int64_t (*first_non_hermitian)(const struct dense *, double);
    void (*add_product)(double, bool, const struct dense *, const struct dense *, struct dense *);
    long double (*norm)(const struct dense *);
    void (*measure)(const struct dense *, enum measure, const int[], double[]);
};

/* Why something cannot be done: an exit status and a sentence. */
struct problem {
    int status;
    char text[512];
};

/* Always returns false. */
bool refuse(struct problem *problem, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Zeroed memory for rows x cols entries, unless the machine could not hold it beside what this
 * function has given out before. */
void *reserve(int64_t rows, int64_t cols, size_t entry_size, struct problem *problem);
void unreserve(void *memory, int64_t rows, int64_t cols, size_t entry_size);

/* Large arrays fill much faster in huge pages. */
void ask_for_huge_pages(void *memory, size_t bytes);

/* Gives a matrix whose sizes and field are set its entries, all zero. */
bool dense_allocate(struct dense *a, struct problem *problem);
void dense_free(struct dense *a);

bool dense_make_complex(struct dense *a, struct problem *problem);

/* These two find the first entry that spoils a property, and return whether there is one. */
bool dense_find_beyond(const struct dense *a, double largest, int64_t *i, int64_t *j,
                       double complex *entry);
bool dense_find_non_hermitian(const struct dense *a, double epsilon, int64_t *i, int64_t *j);

bool differs_from_mirror(double complex below, double complex above, double on_diagonal,
                         double on_other, double epsilon);

/* `result` is zero at first. Row i counts as multiplied by 2^exponents[i], unless that is NULL. The
 * second takes the columns of a larger matrix, from `first` on. */
void dense_measure(const struct dense *a, enum measure what, const int exponents[],
                   double result[]);
void dense_measure_part(const struct dense *a, int64_t first, enum measure what,
                        const int exponents[], double result[]);

/* Refuses a matrix that cannot be computed with in this precision, and names the entry. */
bool dense_check_entries(const char *name, const struct dense *a, bool single,
                         struct problem *problem);
bool refuse_entry(const char *name, int64_t i, int64_t j, double complex entry,
                  int64_t non_finite_line, struct problem *problem);

/* Y += alpha A X, or alpha A^H X, without the library. */
void dense_add_product(double alpha, bool adjoint, const struct dense *a, const struct dense *x,
                       struct dense *y);

/* Long double keeps its squares, and products of such norms, in range. */
long double dense_norm(const struct dense *a);

static inline double larger_or_nan(double a, double b)
{
    return b > a || isnan(b) ? b : a;
}

static inline double times_power(double x, int exponent)
{
    return exponent ? ldexp(x, exponent) : x;
}

static inline int dense_parts(const struct dense *a)
{
    return a->is_complex ? 2 : 1;
}

static inline double *dense_at(const struct dense *a, int64_t i, int64_t j)
{
    return a->values + (i + j * a->rows) * dense_parts(a);
}

static inline struct dense dense_column(const struct dense *a, int64_t j)
{
    return (struct dense){
        .rows = a->rows, .cols = 1, .is_complex = a->is_complex, .values = dense_at(a, 0, j)};
}

static inline double complex dense_get(const struct dense *a, int64_t i, int64_t j)
{
    return a->is_complex ? *(const double complex *)dense_at(a, i, j) : *dense_at(a, i, j);
}

#endif
