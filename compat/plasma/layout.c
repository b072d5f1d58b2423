/* A descriptor's memory as a matrix. PLASMA's programs choose tiles for a core's cache, on which a
 * GPU is no faster than the cores, so those are copied into larger ones. */
#include "compat/plasma/layer.h"

#include <stdlib.h>
#include <string.h>

/* A copy pays if its tiles are this many times as high. All copies take at most that part of the
 * host's memory. */
enum { LEAST_GROWTH = 4, MEMORY_PART = 4 };

static int64_t entry_size(const PLASMA_desc *A)
{
    return A->dtyp == PlasmaRealFloat ? 4 : A->dtyp == PlasmaComplexDouble ? 16 : 8;
}

/* The full tiles come first, then the last row of tiles, the last column, and the corner. */
static void *tile_address(int64_t i, int64_t j, int64_t *ld, void *desc)
{
    const PLASMA_desc *A = desc;
    const int64_t mt = A->lm / A->mb, nt = A->ln / A->nb, low = A->lm % A->mb,
                  narrow = A->ln % A->nb;
    const int64_t last_row = mt * A->mb * nt * A->nb, last_column = last_row + low * nt * A->nb;
    const int64_t offset = j < nt ? (i < mt ? (i + j * mt) * A->bsiz : last_row + j * low * A->nb)
                                  : last_column + i * A->mb * narrow;
    *ld = i < mt ? A->mb : low;
    return A->mat ? (char *)A->mat + offset * entry_size(A) : NULL;
}

/* On the way back only what has changed is written, since an input may be shared or read-only. */
static int move(PLASMA_desc *A, bool back, int64_t row, int64_t col, int64_t m, int64_t n, char *a,
                int64_t lda)
{
    const int64_t size = entry_size(A);
    for (int64_t i = row, end = 0; i < row + m; i = end) {
        end = (i / A->mb + 1) * A->mb < row + m ? (i / A->mb + 1) * A->mb : row + m;
        const size_t bytes = (size_t)((end - i) * size);
        for (int64_t j = col, ld = 0; j < col + n; j++) {
            char *tile = tile_address(i / A->mb, j / A->nb, &ld, A);
            char *theirs = tile + (i % A->mb + j % A->nb * ld) * size,
                 *ours = a + (i - row + (j - col) * lda) * size;
            if (!back)
                memcpy(ours, theirs, bytes);
            else if (memcmp(theirs, ours, bytes) != 0)
                memcpy(theirs, ours, bytes);
        }
    }
    return 0;
}

static int gather(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda, void *desc)
{
    return move(desc, false, row, col, m, n, a, lda);
}

static int scatter(int64_t row, int64_t col, int64_t m, int64_t n, void *a, int64_t lda, void *desc)
{
    return move(desc, true, row, col, m, n, a, lda);
}

static bool has_room(int64_t bytes)
{
    char mebibytes[24];
    return tegula_get("host_memory", mebibytes, sizeof mebibytes) == 0 &&
           bytes / (1 << 20) < strtoll(mebibytes, NULL, 10) / MEMORY_PART;
}

static int64_t bytes_of(const PLASMA_desc *A)
{
    return entry_size(A) * A->lm * A->ln;
}

int64_t copied_bytes(const struct whole *w)
{
    return w->is_copy ? bytes_of(&w->layout) : 0;
}

/* NULL if it would not pay, or does not fit. */
static tegula_matrix *make_copy(PLASMA_desc *A, tegula_precision precision, int64_t other_copies)
{
    tegula_matrix *copy = NULL;
    if (!A->mat || A->mb < 1 || A->nb < 1 || A->m != A->lm || A->n != A->ln ||
        A->lm / LEAST_GROWTH < A->mb || !has_room(other_copies + bytes_of(A)))
        return NULL;
    if (tegula_matrix_create(&copy, precision, A->lm, A->ln, 0, 0) == 0 &&
        tegula_matrix_tile_rows(copy) / LEAST_GROWTH >= A->mb &&
        tegula_fill(NULL, copy, gather, A) == 0)
        return copy;
    tegula_matrix_destroy(copy);
    return NULL;
}

void open_whole(struct whole *w, const PLASMA_desc *A, int64_t other_copies)
{
    const tegula_precision precision = (tegula_precision) "SDCZ"[A->dtyp - PlasmaRealFloat];
    *w = (struct whole){.layout = *A};
    if (A->ld)
        tegula_matrix_wrap(&w->matrix, precision, A->lm, A->ln, A->mb, A->nb, A->mat, A->ld);
    else if ((w->matrix = make_copy(&w->layout, precision, other_copies)))
        w->is_copy = true;
    else
        tegula_matrix_wrap_tiles(&w->matrix, precision, A->lm, A->ln, A->mb, A->nb, tile_address,
                                 &w->layout);
}

int close_whole(struct whole *w)
{
    const int copying = w->is_copy ? tegula_map(NULL, TEGULA_GENERAL, TEGULA_READ, w->matrix,
                                                scatter, NULL, &w->layout)
                                   : 0;
    const int homecoming = tegula_matrix_destroy(w->matrix);
    return copying ? copying : homecoming;
}
