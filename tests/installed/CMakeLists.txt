cmake_minimum_required(VERSION 3.13)
project(installed C Fortran)
find_package(Tegula 0.1 REQUIRED)
add_link_options(LINKER:--as-needed)

add_executable(row_major ../../examples/row_major.c)
target_link_libraries(row_major Tegula::tegula)

add_executable(string ../../examples/string.f90 ${Tegula_FORTRAN_MODULE})
target_link_libraries(string Tegula::tegula)

add_executable(plasma ../../examples/plasma.c)
target_link_libraries(plasma Tegula::tegula_plasma m)

add_executable(drop_in lapacke.c)
find_library(LAPACKE NAMES lapacke openblas)
target_link_libraries(drop_in ${LAPACKE} Tegula::tegula_lapack)

if(TARGET Tegula::tegula_mpi)
    add_executable(distributed ../../examples/distributed.c)
    target_link_libraries(distributed Tegula::tegula_mpi m)
endif()
