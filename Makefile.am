ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -include config.h -I$(srcdir) -I$(srcdir)/include $(STARPU_CFLAGS) $(CUDA_CFLAGS) \
	$(patsubst -I%,-isystem %,$(OPENBLAS_CFLAGS) $(LAPACKE_CFLAGS) $(ZLIB_CFLAGS) $(CMOCKA_CFLAGS))
AM_CFLAGS = -std=c11 -Wall -Wextra $(WERROR) -fvisibility=hidden -pthread

include_HEADERS = include/tegula.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = tegula.pc
EXTRA_DIST = LICENSE README.md bootstrap build-aux/build-starpu.sh build-aux/packages.sh bench/rates.sh docs .clang-format .clang-tidy

# The library. The tests link its insides, which libtegula.so hides.

noinst_LTLIBRARIES = libinside.la
libinside_la_LIBADD = $(STARPU_LIBS) $(CUDA_LIBS) $(OPENBLAS_LIBS)
libinside_la_SOURCES = \
	algorithms/algorithms.h \
	algorithms/cholesky.c \
	algorithms/condition.c \
	algorithms/entrywise.c \
	algorithms/inverses.c \
	algorithms/least_squares.c \
	algorithms/lu.c algorithms/lu.h \
	algorithms/lu_incpiv.c \
	algorithms/norms.c algorithms/norms.h \
	algorithms/orthogonalize.c \
	algorithms/products.c \
	algorithms/qr.c algorithms/qr.h \
	algorithms/triangles.c \
	algorithms/workspace.c algorithms/workspace.h \
	api/call.c api/call.h \
	api/checks.c api/checks.h \
	api/cholesky.c \
	api/entrywise.c \
	api/estimates.c \
	api/inverses.c \
	api/lu.c api/lu.h \
	api/matrix.c \
	api/norms.c \
	api/products.c \
	api/qr.c api/qr.h \
	api/qr_arrays.c \
	api/setup.c \
	api/transfer.c \
	api/triangles.c \
	api/vectors.c api/vectors.h \
	codelets/adapter.h \
	codelets/blas.c codelets/blas.h \
	codelets/block.h \
	codelets/check.c \
	codelets/cholqr.c \
	codelets/codelet.c codelets/codelet.h \
	codelets/cpu/adapter.c \
	codelets/cpu/loops.c codelets/cpu/loops.h \
	codelets/cpu/routines.c codelets/cpu/routines.h \
	codelets/entry.h \
	codelets/entrywise.c codelets/entrywise.h \
	codelets/gemm.c \
	codelets/geqrt.c \
	codelets/getrf.c \
	codelets/map.c \
	codelets/potrf.c \
	codelets/rank_k.c \
	codelets/reduce.c \
	codelets/reduction.h \
	codelets/stack.c codelets/stack.h \
	codelets/symm.c \
	codelets/symv.c \
	codelets/tasks.h \
	codelets/trmm.c \
	codelets/trsm.c \
	codelets/trtri.c \
	codelets/tstrf.c \
	codelets/unmqr.c \
	scheduler/bus_files.c scheduler/bus_files.h \
	scheduler/common.h \
	scheduler/datum.c scheduler/datum.h \
	scheduler/environment.c scheduler/environment.h \
	scheduler/error.c scheduler/error.h \
	scheduler/fault.c scheduler/fault.h \
	scheduler/gate.c scheduler/gate.h \
	scheduler/gpu.h \
	scheduler/hardware.c scheduler/hardware.h \
	scheduler/host.c scheduler/host.h \
	scheduler/job.h \
	scheduler/memory_kind.c scheduler/memory_kind.h \
	scheduler/openblas.c scheduler/openblas.h \
	scheduler/order.c scheduler/order.h \
	scheduler/placement.c scheduler/placement.h \
	scheduler/policy.c scheduler/policy.h \
	scheduler/ready_queue.c scheduler/ready_queue.h \
	scheduler/replica.c scheduler/replica.h \
	scheduler/residency.c scheduler/residency.h \
	scheduler/runtime.c scheduler/runtime.h \
	scheduler/sequence.c scheduler/sequence.h \
	scheduler/settings.c scheduler/settings.h \
	scheduler/statistics.c scheduler/statistics.h \
	scheduler/submit.c scheduler/submit.h \
	scheduler/trace/record.c scheduler/trace/record.h \
	scheduler/trace/summary.c \
	scheduler/trace/timeline.c \
	scheduler/trace/trace.c scheduler/trace/trace.h \
	scheduler/workers.c scheduler/workers.h \
	tiles/home.c tiles/home.h \
	tiles/storage.c tiles/storage.h \
	tiles/tiling.c tiles/tiling.h \
	tiles/view.c tiles/view.h

if CUDA
libinside_la_SOURCES += \
	codelets/cuda/adapter.c \
	codelets/cuda/entrywise.cu \
	codelets/cuda/handles.c codelets/cuda/handles.h \
	codelets/cuda/interchange.cu \
	codelets/cuda/kernels.h \
	codelets/cuda/launch.cuh \
	codelets/cuda/lu.c codelets/cuda/lu.h \
	codelets/cuda/lu_cluster.cu \
	codelets/cuda/lu_strip.cu codelets/cuda/lu_strip.cuh \
	codelets/cuda/reduce.cu \
	codelets/cuda/routines.h \
	codelets/cuda/signed_lu.cu \
	codelets/cuda/solver.c codelets/cuda/solver.h \
	codelets/cuda/substitute.cu \
	codelets/cuda/symv.cu \
	scheduler/cuda/devices.c \
	scheduler/cuda/memory.c \
	scheduler/cuda/staging.c scheduler/cuda/staging.h \
	scheduler/cuda/streams.c \
	scheduler/cuda/transfer.c
else
libinside_la_SOURCES += codelets/no_cuda.c scheduler/no_cuda.c
endif

lib_LTLIBRARIES = libtegula.la
libtegula_la_SOURCES =
libtegula_la_LIBADD = libinside.la
# Workers outlive a dlclose, so the library must stay mapped.
libtegula_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete

AM_V_NVCC = $(AM_V_NVCC_@AM_V@)
AM_V_NVCC_ = $(AM_V_NVCC_@AM_DEFAULT_V@)
AM_V_NVCC_0 = @echo "  NVCC    " $@;
.cu.lo:
	$(AM_V_NVCC)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile $(NVCC) -forward-unknown-to-host-compiler \
		-std=c++17 -O2 --threads=0 $(NVCC_ARCHITECTURES) -I$(srcdir) -Wall -Wextra $(WERROR:%=--Werror=all-warnings) \
		-fvisibility=hidden -fno-exceptions -fno-threadsafe-statics -c -o $@ $<
$(patsubst %.cu,%.lo,$(filter %.cu,$(libinside_la_SOURCES))): codelets/block.h codelets/entry.h \
	codelets/entrywise.h codelets/reduction.h \
	codelets/cuda/kernels.h codelets/cuda/launch.cuh codelets/cuda/lu_strip.cuh scheduler/common.h

# The commands

noinst_LTLIBRARIES += libformats.la
libformats_la_LIBADD = $(ZLIB_LIBS)
libformats_la_SOURCES = \
	cli/command.c cli/command.h \
	cli/dense.c cli/dense.h \
	cli/formats.c cli/formats.h \
	cli/mtx.c \
	cli/npy.c \
	cli/source.c cli/source.h

bin_PROGRAMS = tegula tegula-bench
tegula_LDADD = libformats.la libtegula.la $(OPENBLAS_LIBS)
tegula_SOURCES = \
	cli/accuracy.c \
	cli/commands.h \
	cli/main.c \
	cli/methods.c \
	cli/solve.c \
	cli/system.h

tegula_bench_LDADD = libformats.la libtegula.la $(OPENBLAS_LIBS) $(LAPACKE_LIBS)
tegula_bench_SOURCES = \
	bench/arrays.c bench/arrays.h \
	bench/bench.h \
	bench/contest.c bench/contest.h \
	bench/gpu.h \
	bench/main.c \
	bench/routines.c
if CUDA
tegula_bench_LDADD += $(CUDA_LIBS)
tegula_bench_SOURCES += bench/cusolver.c bench/gpu.c
else
tegula_bench_SOURCES += bench/no_cuda.c
endif

# The examples and the tests

check_PROGRAMS = examples/solve examples/pipeline examples/gaussian_process
LDADD = libtegula.la
TESTS = $(check_PROGRAMS)

if CMOCKA
check_PROGRAMS += tests/tegula-tests
TESTS_ENVIRONMENT = PATH="$(abs_builddir):$$PATH"
tests_tegula_tests_LDADD = libformats.la libinside.la $(LAPACKE_LIBS) $(CMOCKA_LIBS)
tests_tegula_tests_SOURCES = \
	tests/arguments.c \
	tests/blas.c \
	tests/cholesky.c \
	tests/codelets.c \
	tests/commands.c \
	tests/entrywise.c \
	tests/formats.c \
	tests/inverses.c \
	tests/limits.c \
	tests/lu.c \
	tests/main.c \
	tests/matrices.c \
	tests/norms.c \
	tests/placement.c \
	tests/qr.c \
	tests/runtime.c \
	tests/sequences.c \
	tests/stress.c \
	tests/support/arrays.c tests/support/arrays.h \
	tests/support/harness.c tests/support/harness.h \
	tests/support/memories.c tests/support/memories.h \
	tests/support/processes.c tests/support/processes.h \
	tests/support/tasks.c tests/support/tasks.h \
	tests/traces.c
if CUDA
tests_tegula_tests_LDADD += libtestkernels.la
check_LTLIBRARIES = libtestkernels.la
libtestkernels_la_SOURCES = tests/support/slow_copy.cu
libtestkernels_la_LINK = $(LINK)
endif
else
check-local:
	@echo "The tests need cmocka: install it and run configure again." >&2; exit 1
endif
