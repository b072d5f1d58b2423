/* With TEGULA_TEST_GPUS=N the tests present the first card as N devices, without concurrent access
 * to managed memory. The linker sends CUDA's calls here, and those that real devices would refuse
 * are refused. The tests' own arrays all lie on the first. */
#ifndef TEGULA_TESTS_SUPPORT_SIMULATED_GPUS_H
#define TEGULA_TESTS_SUPPORT_SIMULATED_GPUS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether anything has given that device a context. */
bool simulated_gpu_has_context(int ordinal);

int64_t simulated_peer_copies(void);
int64_t simulated_jobs_on(int ordinal);

#endif
