ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -include config.h -I$(srcdir) -I$(srcdir)/include $(STARPU_CFLAGS) $(CUDA_CFLAGS) \
	$(patsubst -I%,-isystem %,$(OPENBLAS_CFLAGS) $(LAPACKE_CFLAGS) $(ZLIB_CFLAGS) $(LIBZIP_CFLAGS) \
	$(MATIO_CFLAGS) $(CMOCKA_CFLAGS) $(MPI_CFLAGS))
AM_CFLAGS = -std=c11 -Wall -Wextra $(WERROR) -fvisibility=hidden -fopenmp-simd -pthread

include_HEADERS = include/tegula.h include/tegula_batch.h include/tegula_pivoting.h include/tegula_schur.h include/tegula_sparse.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = tegula.pc
EXTRA_DIST = bootstrap build-aux/build-library.sh build-aux/conda.sh build-aux/dependencies.sh \
	build-aux/fetch-source.sh build-aux/packages.sh build-aux/sources.txt build-aux/starpu bench/cores.sh bench/rates.sh \
	bench/drop_in bench/python.py bench/refinement.py bench/routines.py bench/factors.py bench/sparse/direct_peers.c bench/stacks.py pyproject.toml python .clang-format .clang-tidy
AM_DISTCHECK_CONFIGURE_FLAGS = PKG_CONFIG_PATH="$(PKG_CONFIG_PATH)"

# The manual, with all that it links to.
nobase_dist_doc_DATA = CHANGELOG.md CONTRIBUTING.md LICENSE README.md \
	docs/api.md docs/architecture.md docs/batches.md docs/building.md docs/cluster.md docs/commands.md \
	docs/compatibility.md docs/files.md docs/fortran.md docs/methods.md docs/performance.md docs/python.md \
	docs/sparse.md docs/tracing.md docs/tutorial.md docs/call.svg docs/timeline.svg \
	examples/distributed.c examples/even.sbatch examples/gaussian_process.c examples/modes.c examples/pca.c \
	examples/pipeline.c examples/plasma.c examples/poisson.c examples/row_major.c examples/solve.c \
	examples/shampoo.py examples/string.f90 examples/unequal.sbatch \
	include/tegula.h include/tegula_batch.h include/tegula_mpi.h include/tegula_pivoting.h include/tegula_schur.h include/tegula_sparse.h $(plasma_HEADERS)

cmakedir = $(libdir)/cmake/Tegula
cmake_DATA = TegulaConfig.cmake TegulaConfigVersion.cmake
$(cmake_DATA): %: cmake/%.in Makefile
	$(AM_V_GEN)sed -e 's|[@]PACKAGE_VERSION@|$(PACKAGE_VERSION)|' \
		-e "s|[@]includedir_from_libdir@|$$(realpath -m --relative-to='$(libdir)' '$(includedir)')|" $< >$@

# The header is the one place that has the signatures. All bindings are made from it.
generate = $(AM_V_GEN)$(CC) -E -P $(srcdir)/include/tegula.h | \
	$(AWK) $(1) -f $(srcdir)/bindings/prototypes.awk -f $< - $(filter %.in %.txt,$^) >$@
BUILT_SOURCES = entry_points.c entry_points.h drop_in.c drop_in.h scalapack_exports.c scalapack_arguments.h
noinst_DATA = signatures.txt
nodist_include_HEADERS = tegula.f90
entry_points.c: bindings/entry_points.awk
	$(generate)
entry_points.h: bindings/entry_points.awk
	$(call generate,-v declare=1)
drop_in.c: bindings/drop_in.awk compat/lapack/routines.txt
	$(generate)
drop_in.h: bindings/drop_in.awk compat/lapack/routines.txt
	$(call generate,-v declare=1)
scalapack_exports.c: bindings/scalapack.awk compat/scalapack/routines.txt
	$(AM_V_GEN)$(AWK) -f $< $(filter %.txt,$^) >$@
scalapack_arguments.h: bindings/scalapack.awk compat/scalapack/routines.txt
	$(AM_V_GEN)$(AWK) -v declare=1 -f $< $(filter %.txt,$^) >$@
signatures.txt: bindings/python.awk
	$(generate)
tegula.f90: bindings/fortran.awk fortran/tegula.f90.in
	$(generate)
$(BUILT_SOURCES) signatures.txt tegula.f90: bindings/prototypes.awk include/tegula.h include/tegula_batch.h \
	include/tegula_pivoting.h include/tegula_schur.h include/tegula_sparse.h

EXTRA_DIST += bindings cmake compat/lapack/routines.txt fortran
CLEANFILES = $(cmake_DATA) $(BUILT_SOURCES) plasmaf.h signatures.txt tegula.f90
.DELETE_ON_ERROR:

# Our own OpenBLAS. The compiler, not libtool, looks for the static library.

lib_LTLIBRARIES = libtegula_blas.la
libtegula_blas_la_SOURCES = blas/library.c blas/library.h blas/routines.c blas/routines.h blas/surroundings.c
libtegula_blas_la_LDFLAGS = -release $(PACKAGE_VERSION) -no-undefined -Wl,-z,noexecstack \
	-Wl,--exclude-libs,ALL -Wl,--wrap=gotoblas_dynamic_init \
	-Wl,--wrap=blas_thread_init,--wrap=blas_thread_shutdown_,--wrap=pthread_create \
	-Wl,$(OPENBLAS_ARCHIVE) -Wl,-lm

# The library. The tests link its insides, which libtegula.so hides.

BATCH_METHODS = codelets/batch/eigenvectors.h codelets/batch/exponential.h codelets/batch/methods.h \
	codelets/batch/reflectors.h codelets/batch/run.h codelets/batch/schur.h \
	codelets/batch/spectra.h codelets/batch/systems.h codelets/batch/team.h
noinst_LTLIBRARIES = libinside.la
libinside_la_LIBADD = libtegula_blas.la $(SCOTCH_LIBS) $(STARPU_LIBS) $(CUDA_LIBS)
nodist_libinside_la_SOURCES = entry_points.c
$(libinside_la_OBJECTS): | entry_points.h
libinside_la_SOURCES = \
	algorithms/algorithms.h \
	algorithms/checked/driver.c algorithms/checked/driver.h \
	algorithms/checked/equilibrate.c algorithms/checked/equilibrate.h \
	algorithms/checked/mixed.c algorithms/checked/mixed.h \
	algorithms/checked/probes.c algorithms/checked/probes.h \
	algorithms/checked/refinement.c algorithms/checked/refinement.h \
	algorithms/checked/system.c algorithms/checked/system.h \
	algorithms/cholesky.c \
	algorithms/condition.c \
	algorithms/direct/analysis.c algorithms/direct/analysis.h \
	algorithms/direct/arrangement.c algorithms/direct/arrangement.h \
	algorithms/direct/elimination.c algorithms/direct/elimination.h \
	algorithms/direct/factors.c algorithms/direct/factors.h \
	algorithms/direct/invariants.c algorithms/direct/invariants.h \
	algorithms/direct/matching.c algorithms/direct/matching.h \
	algorithms/direct/ordering.c algorithms/direct/ordering.h \
	algorithms/direct/pattern.c algorithms/direct/pattern.h \
	algorithms/direct/scaling.c algorithms/direct/scaling.h \
	algorithms/direct/substitution.c algorithms/direct/substitution.h \
	algorithms/direct/sweeps.c algorithms/direct/sweeps.h \
	algorithms/direct/tree.c algorithms/direct/tree.h \
	algorithms/emulation.c algorithms/emulation.h \
	algorithms/entrywise.c \
	algorithms/families.c algorithms/families.h algorithms/family.h \
	algorithms/inverses.c \
	algorithms/krylov/attempt.c algorithms/krylov/attempt.h \
	algorithms/krylov/methods.c algorithms/krylov/methods.h \
	algorithms/krylov/passes.c algorithms/krylov/passes.h \
	algorithms/krylov/preconditioners.c algorithms/krylov/preconditioners.h \
	algorithms/krylov/solver.c algorithms/krylov/solver.h \
	algorithms/krylov/system.c algorithms/krylov/system.h \
	algorithms/latrs.c algorithms/latrs.h \
	algorithms/least_squares.c \
	algorithms/lu.c algorithms/lu.h \
	algorithms/lu_incpiv.c algorithms/lu_incpiv.h \
	algorithms/mirror.c algorithms/mirror.h \
	algorithms/modes/lanczos.c algorithms/modes/lanczos.h \
	algorithms/modes/modes.c algorithms/modes/modes.h \
	algorithms/modes/pencil.c algorithms/modes/pencil.h \
	algorithms/modes/shifts.c algorithms/modes/shifts.h \
	algorithms/norms.c algorithms/norms.h \
	algorithms/orthogonalize.c \
	algorithms/pivoting/elimination.c algorithms/pivoting/elimination.h \
	algorithms/pivoting/gelsy.c algorithms/pivoting/geqp3.c algorithms/pivoting/sytrf.c \
	algorithms/pivoting/ldl.c algorithms/pivoting/ldl.h algorithms/pivoting/routines.h \
	algorithms/products.c \
	algorithms/qr.c algorithms/qr.h \
	algorithms/reflectors.c algorithms/reflectors.h \
	algorithms/scalars.c algorithms/scalars.h \
	algorithms/scaling.c algorithms/scaling.h \
	algorithms/schur/balance.c algorithms/schur/balance.h \
	algorithms/schur/eigenvectors.c algorithms/schur/eigenvectors.h \
	algorithms/schur/equations.c \
	algorithms/schur/exponential.c algorithms/schur/geev.c algorithms/schur/gees.c algorithms/schur/hessenberg.c \
	algorithms/schur/iteration.c algorithms/schur/reorder.c algorithms/schur/roots.c \
	algorithms/schur/form.c algorithms/schur/form.h algorithms/schur/routines.h \
	algorithms/schur/sylvester.c algorithms/schur/sylvester.h \
	algorithms/spectral/divide_and_conquer.c algorithms/spectral/divide_and_conquer.h \
	algorithms/spectral/eigen.h \
	algorithms/spectral/ge2gb.c algorithms/spectral/ge2gb.h \
	algorithms/spectral/gebrd.c algorithms/spectral/gebrd.h \
	algorithms/spectral/gelsd.c \
	algorithms/spectral/gesvd.c \
	algorithms/spectral/he2hb.c algorithms/spectral/he2hb.h \
	algorithms/spectral/heevx.c \
	algorithms/spectral/hegvx.c \
	algorithms/spectral/hetrd.c algorithms/spectral/hetrd.h \
	algorithms/spectral/sums.c algorithms/spectral/sums.h \
	algorithms/spectral/svd.h \
	algorithms/spectral/two_stages.c algorithms/spectral/two_stages.h \
	algorithms/spmv.c algorithms/spmv.h \
	algorithms/triangles.c \
	algorithms/swaps.c algorithms/swaps.h \
	algorithms/update.c algorithms/update.h \
	algorithms/vectors.c algorithms/vectors.h \
	algorithms/workspace.c algorithms/workspace.h \
	api/arguments.c api/arguments.h \
	api/batch.c api/batch.h \
	api/batch_forms.c \
	api/bridge.h \
	api/call.c api/call.h \
	api/checks.c api/checks.h \
	api/cholesky.c \
	api/columns.c \
	api/condition.c \
	api/distributed.c \
	api/eigen.c \
	api/entrywise.c \
	api/estimate.c \
	api/factors.c api/factors.h \
	api/functions.c \
	api/inverses.c \
	api/lu.c api/lu.h \
	api/lu_arrays.c \
	api/matrix.c api/matrix.h \
	api/mixed.c \
	api/modes.c \
	api/norms.c \
	api/operands.c api/operands.h \
	api/overlap.c api/overlap.h \
	api/pivoting.c \
	api/planning.c api/planning.h \
	api/products.c \
	api/qr.c api/qr.h \
	api/qr_arrays.c \
	api/reductions.c \
	api/schur.c api/schur_steps.c \
	api/setup.c \
	api/solve.c \
	api/solver.c api/solver_choice.c api/solver_run.c api/solver_run.h \
	api/solver_settings.c api/solver_settings.h \
	api/sparse.c api/sparse.h \
	api/speed.c api/speed.h \
	api/stedc.c \
	api/svd.c \
	api/transfer.c \
	api/triangles.c \
	api/vectors.c api/vectors.h \
	codelets/adapter.h \
	codelets/apply.c \
	codelets/band.h \
	codelets/band_copies.c \
	codelets/batch.c \
	$(BATCH_METHODS) \
	codelets/bisection.h \
	codelets/blas.c codelets/blas.h \
	codelets/strips.c codelets/strips.h \
	codelets/block.h \
	codelets/check.c \
	codelets/cholqr.c \
	codelets/codelet.c codelets/codelet.h \
	codelets/cpu/adapter.c \
	codelets/cpu/apply_sweeps.c \
	codelets/cpu/batch.c \
	codelets/cpu/bulges.h codelets/cpu/bulges_complex.c codelets/cpu/bulges_real.c \
	codelets/cpu/chase.c \
	codelets/cpu/each_vector_width.h \
	codelets/cpu/extremes.c codelets/cpu/extremes.h \
	codelets/cpu/front.h codelets/cpu/front_c.c codelets/cpu/front_d.c codelets/cpu/front_s.c \
	codelets/cpu/front_z.c codelets/cpu/fronts.c codelets/cpu/one_front.h \
	codelets/cpu/lanes.c codelets/cpu/lanes.h codelets/cpu/lanes_kernel.h \
	codelets/cpu/interchange.c \
	codelets/cpu/loops.c \
	codelets/cpu/low_rank.c codelets/cpu/low_rank.h codelets/cpu/low_rank_kernel.h \
	codelets/cpu/members.h codelets/cpu/members_c.c codelets/cpu/members_d.c codelets/cpu/members_s.c \
	codelets/cpu/members_z.c \
	codelets/cpu/operations.h \
	codelets/cpu/pivoting.c codelets/cpu/pivots.h codelets/cpu/pivots_c.c codelets/cpu/pivots_d.c \
	codelets/cpu/pivots_s.c codelets/cpu/pivots_z.c \
	codelets/cpu/reflect.c codelets/cpu/reflect.h codelets/cpu/reflect_kernel.h \
	codelets/cpu/residues.c \
	codelets/cpu/schur.c \
	codelets/cpu/sparse.c \
	codelets/cpu/sparse_kernels.h \
	codelets/cpu/spectral.c \
	codelets/cpu/typed.h \
	codelets/entry.h \
	codelets/entry_rules.h \
	codelets/entrywise.c \
	codelets/fronts/pivot_block.h codelets/fronts/steps.h codelets/fronts/team.h \
	codelets/fronts/products.c codelets/fronts/products.h \
	codelets/fronts/tasks.c codelets/fronts/tasks.h \
	codelets/gemm.c \
	codelets/geqrt.c \
	codelets/gesdd.c \
	codelets/getrf.c \
	codelets/ghosts.h \
	codelets/guarded_solve.h \
	codelets/hb2st.c \
	codelets/he2hb.c \
	codelets/heevd.c \
	codelets/int8.c \
	codelets/krylov.c \
	codelets/krylov_steps.h \
	codelets/latrs.c \
	codelets/leaf.h \
	codelets/map.c \
	codelets/merge.c \
	codelets/moduli.c codelets/moduli.h \
	codelets/schur/bulges.h codelets/schur/steps.h codelets/schur/taylor.h codelets/schur/triangles.h \
	codelets/schur/tasks.c codelets/schur/tasks.h \
	codelets/schur/windows.c codelets/schur/windows.h \
	codelets/pivoting/panel.h codelets/pivoting/steps.h codelets/pivoting/tasks.c codelets/pivoting/tasks.h \
	codelets/potrf.c \
	codelets/rank_k.c \
	codelets/reduce.c \
	codelets/reduction.h \
	codelets/residues.h \
	codelets/secular.h \
	codelets/secular_phases.h \
	codelets/sparse.h \
	codelets/sparse_tasks.h \
	codelets/spectral.h \
	codelets/exact_residual.c codelets/residual.h \
	codelets/spmv.c \
	codelets/stack.c codelets/stack.h \
	codelets/symm.c \
	codelets/symv.c \
	codelets/tasks.h \
	codelets/trmm.c \
	codelets/trsm.c \
	codelets/trtri.c \
	codelets/tstrf.c \
	codelets/unmqr.c \
	codelets/vectors.c \
	scheduler/base/address_space.c scheduler/base/address_space.h \
	scheduler/base/common.h \
	scheduler/base/environment.c scheduler/base/environment.h \
	scheduler/base/error.c scheduler/base/error.h \
	scheduler/base/fault.c scheduler/base/fault.h \
	scheduler/base/process.c scheduler/base/process.h \
	scheduler/base/settings.c scheduler/base/settings.h \
	scheduler/base/statistics.c scheduler/base/statistics.h \
	scheduler/cluster/cluster.c scheduler/cluster/cluster.h \
	scheduler/cluster/received.c scheduler/cluster/received.h \
	scheduler/cluster/route.c scheduler/cluster/route.h \
	scheduler/cluster/transport.h \
	scheduler/data/datum.h \
	scheduler/data/gpu_transfer.h \
	scheduler/data/handle.c scheduler/data/handle.h \
	scheduler/data/movers.c scheduler/data/movers.h \
	scheduler/data/nodes.c scheduler/data/nodes.h \
	scheduler/data/release.c scheduler/data/release.h \
	scheduler/data/replica.c scheduler/data/replica.h \
	scheduler/data/residency.c scheduler/data/residency.h \
	scheduler/data/stream_copy.c scheduler/data/stream_copy.h \
	scheduler/data/transfer.c scheduler/data/transfer.h \
	scheduler/graph/fetch.c scheduler/graph/fetch.h \
	scheduler/graph/gate.c scheduler/graph/gate.h \
	scheduler/graph/graph.c scheduler/graph/graph.h \
	scheduler/graph/helpers.c scheduler/graph/helpers.h \
	scheduler/graph/sequence.c scheduler/graph/sequence.h \
	scheduler/graph/vote.c scheduler/graph/vote.h \
	scheduler/machine/affinity.c scheduler/machine/affinity.h \
	scheduler/machine/cards.c scheduler/machine/cards.h \
	scheduler/machine/cuda/complaint.h \
	scheduler/machine/gpu.h \
	scheduler/machine/hardware.c scheduler/machine/hardware.h \
	scheduler/machine/host.c scheduler/machine/host.h \
	scheduler/machine/memory_kind.c scheduler/machine/memory_kind.h \
	scheduler/machine/rates.h \
	scheduler/machine/share.c scheduler/machine/share.h \
	scheduler/machine/thread_limit.c scheduler/machine/thread_limit.h \
	scheduler/model/blocking.c scheduler/model/blocking.h \
	scheduler/model/emulation.c scheduler/model/emulation.h \
	scheduler/model/fronts.c scheduler/model/fronts.h \
	scheduler/model/member_limits.h \
	scheduler/model/members.c scheduler/model/members.h \
	scheduler/model/order.c scheduler/model/order.h \
	scheduler/model/placement.c scheduler/model/placement.h \
	scheduler/model/plan.c scheduler/model/plan.h \
	scheduler/model/refinement.c scheduler/model/refinement.h \
	scheduler/model/request.h \
	scheduler/model/tiles.c scheduler/model/tiles.h \
	scheduler/runtime/bus_files.c scheduler/runtime/bus_files.h \
	scheduler/runtime/callers_stream.c scheduler/runtime/callers_stream.h \
	scheduler/runtime/cuda_guard.c scheduler/runtime/cuda_guard.h \
	scheduler/runtime/executor.h \
	scheduler/runtime/fair_queue.c scheduler/runtime/fair_queue.h \
	scheduler/runtime/group.c scheduler/runtime/group.h \
	scheduler/runtime/inline_executor.c \
	scheduler/runtime/job.c scheduler/runtime/job.h \
	scheduler/runtime/journal.c scheduler/runtime/journal.h \
	scheduler/runtime/kernel.h \
	scheduler/runtime/outcome.c scheduler/runtime/outcome.h \
	scheduler/runtime/policy.c scheduler/runtime/policy.h \
	scheduler/runtime/queued_job.h \
	scheduler/runtime/ready_queue.c scheduler/runtime/ready_queue.h \
	scheduler/runtime/roles.c scheduler/runtime/roles.h \
	scheduler/runtime/runtime.c scheduler/runtime/runtime.h \
	scheduler/runtime/starpu_executor.c \
	scheduler/runtime/stopwatch.c scheduler/runtime/stopwatch.h \
	scheduler/runtime/stream_set.c scheduler/runtime/stream_set.h \
	scheduler/runtime/streamed.c scheduler/runtime/streamed.h \
	scheduler/runtime/streams_executor.c \
	scheduler/runtime/ticket.h \
	scheduler/runtime/worker_streams.c scheduler/runtime/worker_streams.h \
	scheduler/runtime/workers.c scheduler/runtime/workers.h \
	scheduler/trace/record.c scheduler/trace/record.h \
	scheduler/trace/replay.c scheduler/trace/replay.h \
	scheduler/trace/summary.c \
	scheduler/trace/timeline.c \
	scheduler/trace/trace.c scheduler/trace/trace.h \
	tiles/blocks.c tiles/blocks.h \
	tiles/csr.c tiles/csr.h \
	tiles/distribution.c tiles/distribution.h \
	tiles/hold.c tiles/hold.h \
	tiles/home.c tiles/home.h \
	tiles/kept.c tiles/kept.h \
	tiles/share.c tiles/share.h \
	tiles/sparse.c tiles/sparse.h \
	tiles/sparse_block.c tiles/sparse_block.h \
	tiles/sparse_rows.c tiles/sparse_rows.h \
	tiles/sparse_shape.h \
	tiles/storage.c tiles/storage.h \
	tiles/view.c tiles/view.h

if NVCC
libinside_la_SOURCES += \
	codelets/cuda/apply_sweeps.cu \
	codelets/cuda/batch.cu \
	codelets/cuda/blocked/checked.cu \
	codelets/cuda/blocked/cholesky.cu \
	codelets/cuda/blocked/chunk.cuh \
	codelets/cuda/blocked/copies.cu \
	codelets/cuda/blocked/copies.cuh \
	codelets/cuda/blocked/divide.cu \
	codelets/cuda/blocked/lu.cu \
	codelets/cuda/blocked/methods.cu \
	codelets/cuda/blocked/panel.cuh \
	codelets/cuda/blocked/pivots.cuh \
	codelets/cuda/blocked/products.cu \
	codelets/cuda/blocked/qr.cu \
	codelets/cuda/blocked/reflectors.cuh \
	codelets/cuda/blocked/spectra.cu \
	codelets/cuda/blocked/stages.cuh \
	codelets/cuda/blocked/strip.cuh \
	codelets/cuda/blocked/tile.cuh \
	codelets/cuda/blocked/triangle.cuh \
	codelets/cuda/blocked/tridiagonal.cu \
	codelets/cuda/hessenberg.cu \
	codelets/cuda/pivoted_panel.cu codelets/cuda/slab.cuh \
	codelets/cuda/trial_panel.cu \
	codelets/cuda/schur_kernels.cu \
	codelets/cuda/chase.cu \
	codelets/cuda/cholesky.cu \
	codelets/cuda/entrywise.cu \
	codelets/cuda/front_kernels.cu \
	codelets/cuda/front_solves.cu \
	codelets/cuda/front_sweep.cu codelets/cuda/front_squares.cuh codelets/cuda/front_team.cuh \
	codelets/cuda/gemm_int8.cu \
	codelets/cuda/gemm_split.cu \
	codelets/cuda/gemv.cu \
	codelets/cuda/hopper.cuh \
	codelets/cuda/in_registers.cuh \
	codelets/cuda/interchange.cu \
	codelets/cuda/launch.cuh \
	codelets/cuda/lu_cluster.cu \
	codelets/cuda/lu_strip.cu codelets/cuda/lu_strip.cuh \
	codelets/cuda/mailbox.cuh \
	codelets/cuda/progress.cuh \
	codelets/cuda/qr_strip.cu \
	codelets/cuda/reduce.cu \
	codelets/cuda/residual.cu \
	codelets/cuda/residue_kernels.cu \
	codelets/cuda/secular.cu \
	codelets/cuda/signed_lu.cu \
	codelets/cuda/small_products.cuh \
	codelets/cuda/sparse_rows.cuh \
	codelets/cuda/split_kernels.cu \
	codelets/cuda/spmv.cu \
	codelets/cuda/sptrsv.cu \
	codelets/cuda/substitute.cu \
	codelets/cuda/symv.cu \
	codelets/cuda/trsv.cu \
	codelets/cuda/vector_pass.cu \
	scheduler/machine/cuda/probe.cu
endif
if CUDA
libinside_la_SOURCES += \
	codelets/cuda/adapter.c \
	codelets/cuda/fronts.h \
	codelets/cuda/handles.c codelets/cuda/handles.h \
	codelets/cuda/kernels.h \
	codelets/cuda/lu.c \
	codelets/cuda/operations.h \
	codelets/cuda/potrf.c \
	codelets/cuda/qr.c \
	codelets/cuda/residues.c \
	codelets/cuda/routines.c codelets/cuda/routines.h \
	codelets/cuda/solver_workspace.c codelets/cuda/solver_workspace.h \
	codelets/cuda/pivoting.c codelets/cuda/pivoting_kernels.h \
	codelets/cuda/schur.c codelets/cuda/schur_kernels.h \
	codelets/cuda/sparse.c \
	codelets/cuda/spectral.c \
	codelets/cuda/split_parts.c codelets/cuda/split.h \
	scheduler/data/cuda/copy_runs.h \
	scheduler/data/cuda/staging.c scheduler/data/cuda/staging.h \
	scheduler/data/cuda/transfer.c \
	scheduler/machine/cuda/devices.c \
	scheduler/machine/cuda/libraries.c scheduler/machine/cuda/libraries.h \
	scheduler/machine/cuda/memory.c \
	scheduler/machine/cuda/probe.h \
	scheduler/machine/cuda/streams.c
else
libinside_la_SOURCES += codelets/no_cuda.c scheduler/data/no_cuda.c scheduler/machine/no_cuda.c
endif

lib_LTLIBRARIES += libtegula.la
libtegula_la_SOURCES =
libtegula_la_LIBADD = libinside.la
# Workers outlive a dlclose, so the library must stay mapped.
libtegula_la_LDFLAGS = -version-info 1:0:1 -no-undefined -Wl,-z,nodelete

if MPI
include_HEADERS += include/tegula_mpi.h
pkgconfig_DATA += tegula_mpi.pc
INSIDE_MPI = libmpiinside.la
WITH_MPI = libtegula_mpi.la $(MPI_LIBS)
noinst_LTLIBRARIES += libmpiinside.la
libmpiinside_la_SOURCES = mpi/start.c mpi/tegula_mpi.c mpi/transport.c mpi/transport.h
libmpiinside_la_LIBADD = $(MPI_LIBS)
lib_LTLIBRARIES += libtegula_mpi.la
libtegula_mpi_la_SOURCES =
libtegula_mpi_la_LIBADD = libmpiinside.la libtegula.la
libtegula_mpi_la_LDFLAGS = $(libtegula_la_LDFLAGS)
lib_LTLIBRARIES += libtegula_scalapack.la
libtegula_scalapack_la_SOURCES = compat/lapack/libraries.c compat/scalapack/dispatch.c compat/scalapack/dispatch.h \
	compat/scalapack/layout.c compat/scalapack/layout.h compat/scalapack/ranks.c compat/scalapack/ranks.h \
	compat/scalapack/routines.c compat/scalapack/routines.h mpi/start.c
nodist_libtegula_scalapack_la_SOURCES = scalapack_exports.c
libtegula_scalapack_la_LIBADD = $(WITH_MPI) libtegula.la
libtegula_scalapack_la_LDFLAGS = $(libtegula_la_LDFLAGS)
pkgconfig_DATA += tegula_scalapack.pc
endif

noinst_LTLIBRARIES += libdispatch.la
libdispatch_la_SOURCES = compat/lapack/cases.c compat/lapack/cases.h compat/lapack/dispatch.c \
	compat/lapack/dispatch.h compat/lapack/workspace.c compat/lapack/workspace.h
lib_LTLIBRARIES += libtegula_lapack.la
libtegula_lapack_la_SOURCES = compat/lapack/cblas.c compat/lapack/libraries.c compat/lapack/libraries.h
nodist_libtegula_lapack_la_SOURCES = drop_in.c
libtegula_lapack_la_LIBADD = libdispatch.la -lm
libtegula_lapack_la_LDFLAGS = $(libtegula_la_LDFLAGS) -Wl,-rpath,'$$ORIGIN:$(libdir)'
pkgconfig_DATA += tegula_lapack.pc

# The same under the names of the OpenBLAS in SciPy's and NumPy's wheels, for `python -m tegula`.
pkglib_LTLIBRARIES = libwheel32.la libwheel64.la libnumpy1.la
libwheel32_la_SOURCES = $(libtegula_lapack_la_SOURCES) $(libdispatch_la_SOURCES) compat/lapack/redirect.c
nodist_libwheel32_la_SOURCES = drop_in.c
libwheel32_la_CPPFLAGS = $(AM_CPPFLAGS) -DWHEEL_BITS=32
libwheel32_la_LDFLAGS = -avoid-version -no-undefined -Wl,-rpath,'$$ORIGIN:$(libdir)'
libwheel64_la_SOURCES = $(libtegula_lapack_la_SOURCES) $(libdispatch_la_SOURCES) compat/lapack/copy.c
nodist_libwheel64_la_SOURCES = drop_in.c
libwheel64_la_CPPFLAGS = $(AM_CPPFLAGS) -DWHEEL_BITS=64
libwheel64_la_LDFLAGS = $(libwheel32_la_LDFLAGS)
libnumpy1_la_SOURCES = $(libwheel64_la_SOURCES)
nodist_libnumpy1_la_SOURCES = drop_in.c
libnumpy1_la_CPPFLAGS = $(AM_CPPFLAGS) -DNUMPY_1
libnumpy1_la_LDFLAGS = $(libwheel32_la_LDFLAGS)

plasmadir = $(includedir)/tegula-plasma
plasma_HEADERS = include/plasma/core_blas.h include/plasma/plasma.h include/plasma/plasma_auxiliary.h \
	include/plasma/plasma_mixed.h include/plasma/plasma_precisions.h include/plasma/plasma_routines.h \
	include/plasma/plasma_spectral.h
nodist_plasma_HEADERS = plasmaf.h
plasmaf.h: include/plasma/plasma.h
	$(AM_V_GEN)$(AWK) 'BEGIN { print "! The constants of plasma.h, for fixed and free form." } \
		/^#define [A-Za-z_]+ [(]?-?[0-9]+[)]?$$/ { print "      INTEGER " $$2 "\n      PARAMETER (" $$2 " = " $$3 ")" }' $< >$@
noinst_LTLIBRARIES += libplasmainside.la
libplasmainside_la_SOURCES = compat/plasma/auxiliary.h compat/plasma/decompositions.c compat/plasma/factors.c \
	compat/plasma/formats.c compat/plasma/fortran.c compat/plasma/fortran.h compat/plasma/layer.h \
	compat/plasma/layout.c compat/plasma/mixed.h compat/plasma/routines.c compat/plasma/routines.h compat/plasma/sequences.c \
	compat/plasma/setup.c compat/plasma/spectral.h compat/plasma/unpivoted.c
lib_LTLIBRARIES += libtegula_plasma.la
libtegula_plasma_la_SOURCES =
libtegula_plasma_la_LIBADD = libplasmainside.la libtegula.la
libtegula_plasma_la_LDFLAGS = $(libtegula_la_LDFLAGS)
pkgconfig_DATA += tegula_plasma.pc

AM_V_NVCC = $(AM_V_NVCC_@AM_V@)
AM_V_NVCC_ = $(AM_V_NVCC_@AM_DEFAULT_V@)
AM_V_NVCC_0 = @echo "  NVCC    " $@;
.cu.lo:
	$(AM_V_NVCC)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile $(NVCC) -forward-unknown-to-host-compiler \
		-std=c++17 -O2 --threads=0 $(NVCC_ARCHITECTURES) -I$(srcdir) -Wall -Wextra $(WERROR:%=--Werror=all-warnings) \
		-fvisibility=hidden -fno-exceptions -fno-threadsafe-statics -c -o $@ $<
$(patsubst %.cu,%.lo,$(filter %.cu,$(libinside_la_SOURCES))): codelets/block.h codelets/entry.h \
	codelets/entry_rules.h codelets/reduction.h codelets/cuda/kernels.h scheduler/base/common.h scheduler/model/blocking.h \
	codelets/band.h codelets/bisection.h codelets/guarded_solve.h codelets/leaf.h codelets/secular.h codelets/secular_phases.h \
	codelets/krylov_steps.h codelets/residual.h codelets/residues.h codelets/sparse.h tiles/sparse_shape.h codelets/batch/run.h scheduler/model/member_limits.h \
	$(filter-out codelets/cuda/blocked/% %/hopper.cuh %/slab.cuh %/front_squares.cuh %/front_team.cuh,$(filter %.cuh,$(libinside_la_SOURCES)))
$(patsubst %.cu,%.lo,$(filter codelets/cuda/blocked/%.cu,$(libinside_la_SOURCES))): \
	$(filter codelets/cuda/blocked/%.cuh,$(libinside_la_SOURCES))
codelets/cuda/batch.lo: $(BATCH_METHODS) codelets/schur/taylor.h
codelets/cuda/batch.lo codelets/cuda/schur_kernels.lo: codelets/schur/steps.h codelets/schur/triangles.h
codelets/cuda/hessenberg.lo codelets/cuda/schur_kernels.lo: codelets/cuda/schur_kernels.h codelets/schur/steps.h
codelets/cuda/schur_kernels.lo: codelets/schur/bulges.h codelets/schur/taylor.h
codelets/cuda/hessenberg.lo codelets/cuda/pivoted_panel.lo: codelets/cuda/slab.cuh
codelets/cuda/pivoted_panel.lo codelets/cuda/trial_panel.lo: codelets/cuda/pivoting_kernels.h codelets/pivoting/panel.h codelets/pivoting/steps.h
codelets/cuda/front_kernels.lo codelets/cuda/front_solves.lo codelets/cuda/front_sweep.lo \
	codelets/cuda/trial_panel.lo: codelets/cuda/front_squares.cuh \
	codelets/cuda/front_team.cuh codelets/cuda/fronts.h codelets/fronts/pivot_block.h \
	codelets/fronts/steps.h codelets/fronts/team.h
codelets/cuda/gemm_int8.lo codelets/cuda/gemm_split.lo: codelets/cuda/hopper.cuh
codelets/cuda/gemm_split.lo codelets/cuda/split_kernels.lo: codelets/cuda/split.h

# The commands

noinst_LTLIBRARIES += libcommands.la
libcommands_la_LIBADD = $(ZLIB_LIBS) $(LIBZIP_LIBS) $(LIBCSV_LIBS) $(MATIO_LIBS) libtegula_blas.la
libcommands_la_SOURCES = \
	cli/command.c cli/command.h \
	cli/coordinates.c cli/coordinates.h \
	cli/dense.c cli/dense.h \
	cli/draft.c cli/draft.h \
	cli/formats.c cli/formats.h \
	cli/left_out.c \
	cli/mtx.c \
	cli/npy.c cli/npy.h \
	cli/parts.c cli/parts.h \
	cli/numbers.c cli/numbers.h \
	cli/progress.c cli/progress.h \
	cli/ranks.h \
	cli/run.c cli/run.h \
	cli/source.c cli/source.h \
	cli/sparse.c cli/sparse.h \
	cli/sparse_copy.c cli/sparse_copy.h \
	cli/table_writer.c \
	cli/triangles.c cli/triangles.h \
	cli/working_copy.c cli/working_copy.h
if MATIO
libcommands_la_SOURCES += cli/mat.c cli/mat5.c cli/mat5.h cli/mat73.c cli/mat73.h
endif
if LIBZIP
libcommands_la_SOURCES += cli/npz.c
endif
if LIBCSV
libcommands_la_SOURCES += cli/cells.c cli/cells.h cli/table.c
endif
if MPI
libcommands_la_SOURCES += cli/ranks.c
else
libcommands_la_SOURCES += cli/no_mpi.c
endif

bin_PROGRAMS = tegula
if BENCH
bin_PROGRAMS += tegula-bench
endif
dist_man_MANS = man/tegula.1 man/tegula-bench.1
tegula_LDADD = libcommands.la $(WITH_MPI) libtegula.la
tegula_SOURCES = \
	cli/accuracy.c \
	cli/commands.h \
	cli/convergence.c cli/convergence.h \
	cli/eig.c \
	cli/eigen_errors.c \
	cli/eigenproblem.c cli/eigenproblem.h \
	cli/equilibrate.c \
	cli/iteration.c cli/iteration.h \
	cli/modes.c \
	cli/main.c \
	cli/methods.c \
	cli/pictures.c cli/pictures.h \
	cli/probes.c cli/probes.h \
	cli/report.c cli/report.h \
	cli/singular.c cli/singular.h \
	cli/solve.c \
	cli/svd.c \
	cli/system.h \
	cli/unsymmetric.c

tegula_bench_LDADD = libcommands.la $(WITH_MPI) libtegula.la $(OPENBLAS_LIBS) $(LAPACKE_LIBS)
tegula_bench_SOURCES = \
	bench/arrays.c bench/arrays.h \
	bench/bench.h \
	bench/contest.c bench/contest.h \
	bench/gpu.h \
	bench/main.c \
	bench/routines.c \
	bench/scalapack.h \
	bench/sparse/contest.c bench/sparse/contest.h \
	bench/sparse/matrices.c bench/sparse/matrices.h \
	bench/sparse/methods.c \
	bench/sparse/openblas.c \
	bench/sparse/peer.h \
	bench/times.c bench/times.h
if MPI
tegula_bench_SOURCES += bench/cluster.c bench/scalapack.c
endif
if NVCC
tegula_bench_LDADD += $(CUDA_LIBS)
tegula_bench_SOURCES += bench/cusolver.c bench/gpu.c bench/nvidia.c bench/nvidia.h bench/sparse/cusparse.c
else
tegula_bench_SOURCES += bench/no_cuda.c bench/sparse/no_cuda.c
endif

# The examples and the tests

EXAMPLES = examples/solve examples/pipeline examples/gaussian_process examples/modes \
	examples/pca examples/plasma examples/poisson examples/row_major
check_PROGRAMS = $(EXAMPLES)
LDADD = libtegula.la
examples_plasma_CPPFLAGS = -I$(srcdir)/include/plasma
examples_plasma_LDADD = libtegula_plasma.la
TESTS = $(EXAMPLES) tests/exports.sh tests/simulation/check.sh
if MPI
TESTS += tests/scalapack_program.sh
endif
EXTRA_PROGRAMS = tests/tegula-simulate tests/tegula-submission
check_DATA = $(EXTRA_PROGRAMS)
CLEANFILES += $(EXTRA_PROGRAMS)
tests_tegula_submission_SOURCES = tests/simulation/submission.c
tests_tegula_submission_LDADD = libinside.la
tests_tegula_simulate_SOURCES = tests/simulation/events.c tests/simulation/events.h tests/simulation/main.c \
	tests/simulation/recorder.c tests/simulation/recorder.h
tests_tegula_simulate_LDADD = libinside.la
SIMULATED = cluster cluster_agree cluster_epoch cluster_is_neighbour datum_handle host_allocate_message \
	host_allocate_zeros host_free_message host_free_zeros host_memory host_memory_left received_end_step \
	release_after_tasks
tests_tegula_simulate_LDFLAGS = $(SIMULATED:%=-Wl,--wrap=%)
EXTRA_DIST += tests/suites.sh tests/simulation/check.sh tests/network.sh tests/wire.py tests/scalapack.sh tests/scalapack_program.sh tests/exports.sh tests/exports tests/installed.sh tests/installed

if MPI
EXAMPLES += examples/distributed
examples_distributed_LDADD = $(WITH_MPI) libtegula.la
endif

# The stand-in for CUDA, under the names of the libraries that it replaces.
if STAND_IN
STAND_IN = libcublas.la libcusolver.la libcuda.la
noinst_LTLIBRARIES += $(STAND_IN)
EXTRA_libinside_la_DEPENDENCIES = $(STAND_IN)
libinside_la_SOURCES += tests/stand_in/kernels.c tests/stand_in/starpu.c
libcuda_la_SOURCES = tests/stand_in/devices.c tests/stand_in/inside.h tests/stand_in/memory.c \
	tests/stand_in/stand_in.h tests/stand_in/streams.c
libcuda_la_LDFLAGS = -rpath $(abs_builddir)/.libs -version-number 1
libcublas_la_SOURCES = tests/stand_in/cublas.c
libcublas_la_LDFLAGS = -rpath $(abs_builddir)/.libs -version-number $(CUBLAS_MAJOR)
libcublas_la_LIBADD = libcuda.la libtegula_blas.la
libcusolver_la_SOURCES = tests/stand_in/cusolver.c
libcusolver_la_LDFLAGS = -rpath $(abs_builddir)/.libs -version-number $(CUSOLVER_MAJOR)
libcusolver_la_LIBADD = $(libcublas_la_LIBADD)
$(libcuda_la_OBJECTS) $(libcublas_la_OBJECTS) $(libcusolver_la_OBJECTS): AM_CFLAGS += -fvisibility=default
$(addprefix install-,libLTLIBRARIES binPROGRAMS): is-for-tests-only
is-for-tests-only:
	@echo "A build on the stand-in for CUDA cannot be installed." >&2; exit 1
else
TESTS += tests/installed.sh
endif

if CMOCKA
check_PROGRAMS += tests/tegula-tests
TESTS += tests/suites.sh
CLEANFILES += cluster.log
TESTS_ENVIRONMENT = CFLAGS="$(CFLAGS)" TEGULA_DROP_IN="$(abs_builddir)/.libs/libtegula_lapack.so" \
	PATH="$(abs_builddir):$(abs_builddir)/examples:$$PATH"
tests_tegula_tests_LDADD = libcommands.la $(INSIDE_MPI) libdispatch.la libplasmainside.la libinside.la \
	$(LAPACKE_LIBS) $(OPENBLAS_LIBS) $(CMOCKA_LIBS)
WRAPPED = available_memory gpu_event_record gpu_stream_wait_event hardware_model needs_machine place plan_for \
	should_steal
tests_tegula_tests_LDFLAGS = $(WRAPPED:%=-Wl,--wrap=%)
tests_tegula_tests_SOURCES = \
	tests/arguments.c \
	tests/batch.c tests/callers_stream.c \
	tests/blas.c \
	tests/bounds.c \
	tests/checked.c \
	tests/cholesky.c \
	tests/codelets.c \
	tests/commands.c \
	tests/data_files.c \
	tests/drop_in.c tests/drop_in.h \
	tests/eigen.c \
	tests/emulation.c \
	tests/emulation_errors.c \
	tests/entrywise.c \
	tests/executors.c \
	tests/extremes.c \
	tests/formats.c \
	tests/graph.c \
	tests/hard_inputs.c \
	tests/inverses.c \
	tests/direct.c \
	tests/krylov.c \
	tests/modes.c \
	tests/lapack_programs.c \
	tests/latrs.c \
	tests/limits.c \
	tests/lu.c \
	tests/main.c \
	tests/matrices.c \
	tests/norms.c \
	tests/other_blas.c \
	tests/ldl.c tests/rank.c \
	tests/placement.c \
	tests/planner.c \
	tests/plasma.c \
	tests/qr.c \
	tests/refinement.c \
	tests/runtime.c \
	tests/schur.c tests/schur_steps.c tests/functions.c \
	tests/sequences.c \
	tests/sparse.c \
	tests/sparse_commands.c \
	tests/split.c \
	tests/stress.c \
	tests/support/arrays.c tests/support/arrays.h \
	tests/support/emulation.h \
	tests/support/files.c tests/support/files.h \
	tests/support/harness.c tests/support/harness.h \
	tests/support/memories.c tests/support/memories.h \
	tests/support/processes.c tests/support/processes.h \
	tests/support/schur.c tests/support/schur.h \
	tests/support/sparse.c tests/support/sparse.h \
	tests/support/spectra.c tests/support/spectra.h \
	tests/support/steering.c tests/support/steering.h \
	tests/support/tasks.c tests/support/tasks.h \
	tests/support/wrappers.h \
	tests/svd.c \
	tests/threads.c \
	tests/traces.c \
	tests/tridiagonal.c
if MPI
tests_tegula_tests_SOURCES += \
	tests/mpi/cluster.c \
	tests/mpi/failures.c \
	tests/mpi/matrices.c \
	tests/mpi/ranks.c tests/mpi/ranks.h \
	tests/mpi/routines.c
endif
if CUDA
tests_tegula_tests_SOURCES += tests/devices.c tests/support/simulated_gpus.c tests/support/simulated_gpus.h
WRAPPED += job_run cudaDeviceCanAccessPeer cudaDeviceEnablePeerAccess cudaDeviceGetAttribute \
	cudaDeviceGetP2PAttribute cudaMemPoolSetAccess \
	cudaDeviceSynchronize cudaEventCreateWithFlags cudaEventDestroy cudaEventQuery cudaEventRecord \
	cudaFree cudaFreeAsync cudaFreeHost cudaGetDevice cudaGetDeviceCount cudaGetDeviceProperties \
	cudaGetDeviceProperties_v2 cudaGetDriverEntryPointByVersion cudaHostAlloc cudaHostUnregister \
	cudaLaunchKernelExC cudaMalloc cudaMallocFromPoolAsync cudaMemGetInfo cudaMemPoolCreate \
	cudaMemcpy2DAsync cudaMemcpy3DPeerAsync cudaMemcpyAsync cudaMemcpyPeerAsync cudaSetDevice \
	cudaStreamCreateWithFlags cudaStreamCreateWithPriority cudaStreamDestroy cudaStreamSynchronize
endif
if STAND_IN
tests_tegula_tests_SOURCES += tests/faults.c tests/stand_in/application.c
endif
if NVCC
tests_tegula_tests_LDADD += libtestkernels.la
check_LTLIBRARIES = libtestkernels.la
libtestkernels_la_SOURCES = tests/support/kernels.cu
libtestkernels_la_LINK = $(LINK)
endif
else
check-local:
	@echo "The tests need cmocka, a shared OpenBLAS and LAPACKE: install them and run configure again." >&2; exit 1
endif
