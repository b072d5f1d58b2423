/* Failed transfers. They belong to no one task, so they fail all work that was under way. */
#ifndef TEGULA_SCHEDULER_BASE_FAULT_H
#define TEGULA_SCHEDULER_BASE_FAULT_H

/* `cause` must be a constant string. */
void fault_report(const char *cause);

/* Work takes a mark when it begins, and checks it when it ends. */
unsigned fault_mark(void);
int fault_check(unsigned mark);

#endif
