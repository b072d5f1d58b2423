/* cuBLAS and cuSOLVER are loaded when a GPU is first wanted, so that a program runs without them.
 */
#ifndef TEGULA_SCHEDULER_MACHINE_CUDA_LIBRARIES_H
#define TEGULA_SCHEDULER_MACHINE_CUDA_LIBRARIES_H

enum cuda_library { CUBLAS, CUSOLVER };

/* Returns NULL, or why cuBLAS cannot be loaded. We can do without cuSOLVER. */
const char *cuda_libraries_load(void);

/* NULL if it is not loaded. */
const char *cuda_library_path(enum cuda_library library);

/* NULL if the library or the function is missing. */
void *cuda_library_function(enum cuda_library library, const char *name);

#endif
