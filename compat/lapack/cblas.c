/* The Level 3 BLAS under its C names, which NumPy calls. A matrix in row-major order is the
 * transpose of one in column-major order. */
#include "compat/lapack/dispatch.h"

#include <string.h>

enum { ROW_MAJOR = 101, COLUMN_MAJOR = 102, TRANS = 111, UPLO = 121, DIAG = 131, SIDE = 141 };

/* Has a flag point to the letter for its value, counted from `first`; or to '?'. */
static void to_letter(char **flag, int first, const char *letters)
{
    int value = 0;
    if (!*flag)
        return;
    memcpy(&value, *flag, sizeof value);
    *flag =
        (char *)(value >= first && value - first < (int)strlen(letters) ? letters + value - first
                                                                        : "?");
}

#define SWAP(x, y)                                                                                 \
    do {                                                                                           \
        __typeof__(x) first = (x);                                                                 \
        (x) = (y);                                                                                 \
        (y) = first;                                                                               \
    } while (0)

bool take_in_order(const struct symbol *symbol, int order, struct arguments x)
{
    const enum prefix p = symbol->precision;
    const bool transposed = order == ROW_MAJOR, is_hermitian = symbol->routine->name[0] == 'h';
    const char *turned = is_hermitian       ? "C?N"
                         : has_two_parts(p) ? "TN?"
                                            : "TNN"; /* of a rank update */
    to_letter(&x.side, SIDE, transposed ? "RL" : "LR");
    to_letter(&x.uplo, UPLO, transposed ? "LU" : "UL");
    to_letter(&x.diag, DIAG, "NU");
    to_letter(&x.transa, TRANS, "NTC");
    to_letter(&x.transb, TRANS, "NTC");
    to_letter(&x.trans, TRANS, transposed && !x.m ? turned : "NTC");
    if (!transposed)
        return order == COLUMN_MAJOR && take(symbol, &x);
    if (x.m)
        SWAP(x.m, x.n);
    if (x.transa) {
        SWAP(x.transa, x.transb);
        SWAP(x.a, x.b);
        SWAP(x.lda, x.ldb);
    }
    const bool conjugates = is_hermitian && !x.m && x.ldb;
    double complex z = conjugates ? conj(scalar_at(p, x.alpha)) : 0;
    float complex c = (float complex)z;
    if (conjugates)
        x.alpha = p == Z ? (void *)&z : (void *)&c;
    return take(symbol, &x);
}
