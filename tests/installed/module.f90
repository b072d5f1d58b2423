! Each kind of argument that the module translates.
module operators
  use, intrinsic :: iso_c_binding
  implicit none
contains
  integer(c_int) function twice(n, x, y, user) bind(c)
    integer(c_int64_t), value :: n
    real(c_float) :: x(n), y(n)
    type(c_ptr), value :: user
    y = 2 * x
    twice = merge(1, 0, c_associated(user))
  end function
end module

program module
  use operators
  use tegula
  implicit none
  complex(c_double) :: a(2, 2), b(2), y(4)
  real(c_double) :: w(2), norm
  real(c_float) :: x(3)
  integer :: found
  integer(c_int) :: pivots(2)
  character(40) :: text
  type(c_funptr) :: function
  type(tegula_solve_report) :: report
  type(c_ptr) :: lu, sparse, solver
  complex(c_double), parameter :: one = (1, 0), i = (0, 1)
  complex(c_double), parameter :: hermitian(2, 2) = reshape([2 * one, i, -i, 2 * one], [2, 2])

  a = hermitian
  call require(tegula_zlange("One", 2, 2, a, 2, norm) == 0, 1)
  call require(tegula_zheevx("V", "V", "L", 2, a, 2, 2d0, 9d0, 0, 0, found, w, y, 2) == 0, 2)
  call require(found == 1 .and. abs(w(1) - 3) + abs(norm - 3) < 1d-14, 3)

  a = hermitian
  b = matmul(a, [one, i])
  call require(tegula_zgetrf_incpiv(2, 2, a, 2, lu) == 0, 4)
  call require(tegula_zgetrs_incpiv("N", 2, 1, a, 2, lu, b, 2) == 0, 5)
  call require(tegula_lu_destroy(lu) == 0, 6)
  call require(tegula_zgemv("C", 2, 2, i, hermitian, 2, b, 1, 0 * one, y, 1) == 0, 7)
  call require(maxval(abs(y(:2) - [3 * i, -3 * one])) < 1d-14, 8)
  call require(tegula_zgetrf(2, 2, a, 1, pivots) == -4, 9)
  call require(index(tegula_last_error(), "lda") > 0, 10)

  b = matmul(hermitian, [one, i])
  call require(tegula_zsolve("H", "L", "N", 0, 2, 1, hermitian, 2, a, 2, b, 2, report) == 0, 30)
  call require(maxval(abs(b - [one, i])) + report%backward_error < 1d-14, 31)

  call require(tegula_set("tile", "32  ") == 0, 11)
  call require(tegula_get("tile", text) == 0, 12)
  call require(text == "32", 13)

  y = 7
  call require(tegula_sparse_from_csr(sparse, 2, 2, [1, 3, 4], [1, 2, 2], [one, i, 2 * one]) == 0, 14)
  call require(tegula_spmv("N", one, sparse, [one, i], 0 * one, y(::2)) == 0, 15)
  call require(maxval(abs(y - [0 * one, 7 * one, 2 * i, 7 * one])) < 1d-14, 16)
  call require(tegula_spmv("N", one, sparse, [one], one, b) < 0, 17)
  block
    type(c_ptr) :: factors
    complex(c_double) :: solution(2), sign, u(2, 1), v(2, 1)
    real(c_double) :: logdet, values(1)
    call require(tegula_factors_create(factors, sparse) == 0, 31)
    call require(tegula_factors_compute(factors, sparse) == 0, 32)
    call require(tegula_factors_solve(factors, "N", [0 * one, 2 * i], solution) == 0, 33)
    call require(maxval(abs(solution - [one, i])) < 1d-14, 34)
    call require(tegula_factors_logdet(factors, logdet, sign) == 0, 35)
    call require(abs(sign * exp(logdet) - 2) < 1d-14, 36)
    call require(tegula_factors_destroy(factors) == 0, 37)
    call require(tegula_sparse_triplets(sparse, "H", 0d0, values, u, v) == 0, 38)
    call require(abs(values(1)**2 - 3 - sqrt(5d0)) < 1d-13, 39)
    call require(tegula_sparse_modes(sparse, c_null_ptr, "L", 0d0, 0d0, values, v) == -1, 40)
  end block
  call require(tegula_sparse_destroy(sparse) == 0, 18)

  x = 0
  function = c_funloc(twice)
  call require(tegula_solver_create_operator(solver, "S", 3, function, c_null_funptr, c_null_ptr, "cg") == 0, 19)
  call require(tegula_solver_set(solver, "tolerance", "1e-6") == 0, 20)
  call require(tegula_solver_solve(solver, real([2, 4, 6], c_float), x) == 0, 21)
  call require(maxval(abs(x - [1, 2, 3])) < 1e-5, 22)
  call require(tegula_solver_destroy(solver) == 0, 23)

contains

  subroutine require(holds, number)
    logical, intent(in) :: holds
    integer, intent(in) :: number
    if (holds) return
    print *, "check", number, "fails; the last error is: ", tegula_last_error()
    error stop
  end subroutine
end program
