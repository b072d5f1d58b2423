/* Products by codelets/residues.h: which ones, and their planes as workspace. */
#ifndef TEGULA_ALGORITHMS_EMULATION_H
#define TEGULA_ALGORITHMS_EMULATION_H

#include "codelets/tasks.h"

/* ---- Depth. Integers pay only in deep products, so algorithms take several panels together. */

/* Cuts the panels into steps of the depth that pays while C is left to update. */
struct axis fused_panels(struct graph *graph, bool is_guarded, struct axis panels, struct view c);

/* False if A B would be emulated, and lose more by waiting for its factors than it gains. */
bool repays_its_upload(struct graph *graph, struct view a, struct view b, struct view c);

/* Whether the updates of C gain enough for a routine that is sparing with memory. */
bool is_worth_its_planes(struct graph *graph, struct view c);

/* The runs of terms in which A B goes to C: its tiles' own, unless that is emulated. */
struct axis fused_terms(struct graph *graph, struct view a, struct view b, struct view c);

/* The runs of an emulated product. */
struct axis runs_of(const struct graph *graph, struct axis terms);

/* ---- Planes */

/* Whether A B is to be emulated. The second then sets room aside for the planes; those of a B that
 * is `passing` need it only once, because each step of the call waits for the one before. */
bool is_emulated(struct graph *graph, bool is_guarded, struct view a, struct view b, struct view c);
bool choose_emulation(struct graph *graph, bool is_guarded, struct view a, struct view b,
                      bool passing, struct view c);

/* Of the columns of a view, with at most MOST_TERMS rows. */
struct planes_of_factor {
    const struct basis *basis;
    struct axis vectors;
    struct view units;
    struct view *planes; /* for each span of the vectors */
};

/* They belong to the innermost scope. */
struct planes_of_factor convert_factor(struct graph *graph, struct view vectors, bool is_guarded);

/* Of vectors within one span. */
struct residues residues_at(const struct planes_of_factor *x, struct span vectors, bool conjugated);

#endif
