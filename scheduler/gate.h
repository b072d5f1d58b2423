/* A gate lets later tasks depend on the outcome of earlier ones, though all are submitted first:
 *
 *     struct gate *gate = gate_open(seq, false);
 *     potrf(seq, A);                 // tasks that can fail report to the gate
 *     gate_branch(seq, gate, false);
 *     potrs(seq, A, B);              // these wait for them, and run only if none failed
 *     gate_close(seq, gate);
 *
 * Gates nest, and all ranks take the same branch. */
#ifndef TEGULA_SCHEDULER_GATE_H
#define TEGULA_SCHEDULER_GATE_H

#include "scheduler/sequence.h"

/* A forgiving gate keeps the failures to itself; otherwise they fail the sequence as usual. */
struct gate *gate_open(tegula_sequence *seq, bool forgiving);
void gate_branch(tegula_sequence *seq, struct gate *gate, bool if_failed);
void gate_close(tegula_sequence *seq, struct gate *gate);

/* For the submit function. */
struct starpu_task;
void gate_order(struct starpu_task *task, struct branch branch, struct gate *collector);
void gate_expect(struct gate *gate, int rank);
bool branch_is_taken(struct branch branch);

/* Notes a failure, and returns whether it is forgiven. */
bool gate_collect(struct gate *gate);

#endif
