/* The frame of every computational call. The public functions are generated from the header. Each
 * opens a call and passes it, with its arguments, to tile_NAME, or for all precisions to
 * array_NAME:
 *
 *     ... checks, in the order of the arguments; the first failure stands ...
 *     return RUN(call, potrf, a);
 */
#ifndef TEGULA_API_CALL_H
#define TEGULA_API_CALL_H

#include "algorithms/algorithms.h"
#include "api/planning.h"
#include "tiles/hold.h"

#include <string.h>

struct tegula_matrix {
    struct view view;
    _Atomic bool acquired;
    bool is_view; /* of another matrix */
};

enum { MAX_CALL_OPERANDS = 8 };

struct call {
    const char *name;
    bool typed;               /* an array-level call, whose name has a precision's letter */
    enum precision precision; /* for the others, that of the first matrix */
    bool has_precision;       /* before that, from an operand of another kind */
    int status;
    struct graph graph;
    struct tiling tiling; /* for the arrays that it wraps */
    struct request request;
    const struct sparse *sparse; /* which it multiplies by; or NULL */
    bool iterates;               /* for so long that its operands' tiles and copies do not count */
    unsigned kept_on;            /* the GPU of what it keeps between calls, as a bit; or 0 */
    bool tiled, entered;
    bool works_on_blocks; /* of tiles/blocks.h, as the caller's tile functions do */
    bool ignores_inputs;  /* alpha is 0, so they may be any memory */
    bool works_in_place;  /* an input may be the very array that is the output */
    bool collective,
        agreed; /* all ranks make it; and have compared their signatures, a hash of its arguments */
    bool lacks_matrix, has_local_matrix;
    int local_only;        /* the position of an argument that a distributed call cannot take */
    unsigned awaited_gpus; /* on which the caller's earlier work needs no more waiting for */
    uint64_t signature;
    struct journal_entry *mark; /* in a trace */
    double started;
    int64_t earlier_flops[2]; /* of the process then: all, and the emulated ones */
    int refinements;          /* of a solution from factors in single precision */
    int count;
    struct hold hold;

    /* These are large, and so are not cleared. */
    tegula_sequence own_sequence;
    struct call_operand operands[MAX_CALL_OPERANDS];
    struct storage *held[MAX_CALL_OPERANDS];
    struct machine machine;
    struct plan plan;
};

/* It remembers its family, which takes longer to find than a small call. */
struct routine {
    const char *name;
    const struct family *_Atomic family;
};

void call_open(struct call *call, tegula_sequence *seq, const char *name);
void call_open_routine(struct call *call, tegula_sequence *seq, struct routine *routine);
void call_open_array(struct call *call, enum precision precision, struct routine *routine);

/* Has the planner choose the tiles for the arrays that follow. The sizes are those of
 * tegula_estimate, and `gpus` says where the matrix lies. */
void call_tiles(struct call *call, int64_t m, int64_t n, int64_t k, unsigned gpus);

/* Enters the runtime, unless it has, until the call is closed. */
void call_enter(struct call *call);

/* Makes one entry serve a second name. */
#define SAME_ENTRY(name, model) __typeof__(model)(name) __attribute__((alias(#model)));

static inline bool is_named(const struct call *call, const char *name)
{
    return strcmp(call->name, name) == 0;
}

/* False if a check has failed, the sequence is cancelled or the runtime cannot start. */
bool call_start(struct call *call);

/* Waits, unless the call belongs to the caller's sequence. */
int call_close(struct call *call);

/* Both, around an algorithm. Its arguments come after the start, so they may add no operand. */
#define RUN(call, algorithm, ...)                                                                  \
    (call_start(call) ? (void)(algorithm)(&(call)->graph, __VA_ARGS__) : (void)0, call_close(call))

/* Unless `holds`, fails the call for its argument at `position`. Returns whether the call is sound.
 */
bool call_require(struct call *call, bool holds, int position, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Adds a value that must be the same on all ranks to the signature. */
void call_sign(struct call *call, const void *value, size_t bytes);

/* Signs a view, and makes the call collective if that is distributed. */
void call_note(struct call *call, struct view a);
void call_note_epoch(struct call *call, unsigned epoch);

/* For a call that is collective whatever its operands. */
void call_make_collective(struct call *call);

/* Makes a collective call fail on all ranks or on none. Returns whether it is sound. */
bool call_agree(struct call *call);

/* Fails the call with a status whose message has been set, if that is not 0. */
void call_adopt(struct call *call, int status);

/* Adds an operand, and refuses one that overlaps another if either is written. Returns its view. */
struct view call_add_operand(struct call *call, struct call_operand operand);

/* Takes back an array that no task has used. */
void call_forget_array(struct call *call, struct view array);

/* Refuses arrays that overlap in memory, as call_start does. */
void call_check_overlap(struct call *call);

/* Memory for an object of the caller's. NULL after failing the call. */
void *call_allocate(struct call *call, size_t bytes);

#endif
