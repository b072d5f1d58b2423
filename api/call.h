/* The frame of every computational call:
 *
 *     struct call call;
 *     call_open(&call, seq, "potrf");          // or call_open_array
 *     ... checks, in the order of the arguments; the first failure stands ...
 *     if (call_start(&call))
 *         potrf(call.seq, ...);
 *     return call_close(&call);
 */
#ifndef TEGULA_API_CALL_H
#define TEGULA_API_CALL_H

#include "algorithms/algorithms.h"

struct tegula_matrix {
    struct view view;
    _Atomic bool acquired;
};

enum { MAX_CALL_OPERANDS = 6 };

struct call {
    const char *name;
    bool typed;               /* an array-level call, whose name has a precision's letter */
    enum precision precision; /* for the others, that of the first matrix */
    int status;
    tegula_sequence *seq, own_sequence;
    struct tiling tiling; /* for the arrays that it wraps */
    bool tiled, entered;
    bool collective,
        agreed; /* all ranks make it; and have compared their signatures, a hash of its arguments */
    bool lacks_matrix, has_local_matrix;
    int local_only; /* the position of an argument that a distributed call cannot take */
    uint64_t signature;
    double started;
    int count;
    struct call_operand {
        struct view view;
        enum access access;
        int position;
        bool borrowed; /* wrapped for this call alone */
    } operands[MAX_CALL_OPERANDS];
};

void call_open(struct call *call, tegula_sequence *seq, const char *name);
void call_open_array(struct call *call, enum precision precision, const char *name);

/* False if a check has failed, the sequence is cancelled or the runtime cannot start. */
bool call_start(struct call *call);

/* Waits, unless the call belongs to the caller's sequence. */
int call_close(struct call *call);

/* Unless `holds`, fails the call for its argument at `position`. Returns whether the call is sound.
 */
bool call_require(struct call *call, bool holds, int position, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Adds a value that must be the same on all ranks to the signature. */
void call_sign(struct call *call, const void *value, size_t bytes);

/* Signs a view, and makes the call collective if that is distributed. */
void call_note(struct call *call, struct view a);

/* Makes a collective call fail on all ranks or on none. Returns whether it is sound. */
bool call_agree(struct call *call);

/* Fails the call with a status whose message has been set, if that is not 0. */
void call_adopt(struct call *call, int status);

/* A tile-level operand, whose precision must be that of the call's first. */
struct view call_matrix(struct call *call, int position, const char *name,
                        const tegula_matrix *matrix, enum access access);

/* Chooses the tiles for the arrays that follow, by the largest of them. */
void call_tiles(struct call *call, enum tile_shape shape, int64_t rows, int64_t cols);

/* An array at `position`, with its leading dimension at the next. */
struct view call_array(struct call *call, int position, const char *name, const void *array,
                       int64_t rows, int64_t cols, int64_t ld, enum access access);

/* An input array whose view through `trans` is rows x cols. */
struct view call_array_through(struct call *call, int position, const char *name, int trans,
                               const void *array, int64_t rows, int64_t cols, int64_t ld);

/* A column in host memory, such as ipiv or tau. */
struct view call_host_vector(struct call *call, int position, const char *name,
                             enum precision precision, const void *array, int64_t length,
                             enum access access);

/* A real result: a double at the tile level, and of the call's precision at the array level. */
struct view call_result(struct call *call, int position, const char *name, void *result);

/* What the three above are made of: it checks nothing. */
struct view call_wrap(struct call *call, int position, struct layout layout, const void *array,
                      int64_t ld, enum access access);

/* An operand that lasts until the wait. `storage` may be NULL after a failure. */
struct view call_borrow(struct call *call, int position, struct storage *storage,
                        enum access access);

/* A factorization's own data, which the call reads. */
void call_side_data(struct call *call, struct view data);

/* Memory for an object of the caller's. NULL after failing the call. */
void *call_allocate(struct call *call, size_t bytes);

#endif
