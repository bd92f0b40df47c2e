! Random arrays, a direct DFT and the checks that the Fortran tests share.
module testing
  use, intrinsic :: iso_fortran_env, only: sp => real32, dp => real64, int64
  use wefft
  implicit none

  real(dp), parameter :: pi = acos(-1.0_dp)
  ! Relative L2 errors; the reference is itself computed in double precision.
  real(dp), parameter :: F32_LIMIT = 5e-7_dp, F64_LIMIT = 2e-15_dp
  integer :: checks = 0, failures = 0

contains

  ! Values that f32 holds exactly.
  function noise(count) result(values)
    integer, intent(in) :: count
    complex(dp) :: values(count)
    integer(int64), save :: state = 1
    integer :: i
    do i = 1, count
      state = modulo(state*48271, 2147483647_int64)
      values(i) = cmplx(modulo(state, 4096_int64) - 2048, state/2**19 - 2048, dp)/2048
    end do
  end function

  ! The DFT along these axes of an array of this shape, whose elements are in Fortran's order.
  function dft(elements, shape, axes, sign) result(y)
    complex(dp), intent(in) :: elements(*)
    integer, intent(in) :: shape(:), axes(:), sign
    complex(dp) :: y(product(shape)), x(product(shape))
    integer :: a, i, j, k, n, stride
    y = elements(:size(y))
    do a = 1, size(axes)
      x = y
      n = shape(axes(a))
      stride = product(shape(:axes(a) - 1))
      do i = 1, size(y)
        k = mod((i - 1)/stride, n)
        y(i) = sum([(x(i + (j - k)*stride)*exp(cmplx(0, sign*2*pi*mod(j*k, n)/n, dp)), j=0, n - 1)])
      end do
    end do
  end function

  subroutine expect(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds
    checks = checks + 1
    if (holds) return
    failures = failures + 1
    print "(2a)", "failed: ", what
  end subroutine

  subroutine expect_close(what, got, expected, limit)
    character(*), intent(in) :: what
    complex(dp), intent(in) :: got(:), expected(:)
    real(dp), intent(in) :: limit
    character(10) :: text
    real(dp) :: error
    error = huge(error)
    if (size(got) == size(expected)) error = norm2(abs(got - expected))/norm2(abs(expected))
    write (text, "(es10.2)") error
    call expect(what//": error"//text, error <= limit)
  end subroutine

  subroutine expect_refusal(stat, cause)
    integer, intent(in) :: stat
    character(*), intent(in) :: cause
    call expect("'"//cause//"' in '"//wefft_last_error()//"'", &
                stat == WEFFT_ERROR_INVALID .and. index(wefft_last_error(), cause) > 0)
  end subroutine

  subroutine finish()
    print "(i0, a, i0, a)", checks - failures, " passed, ", failures, " failed"
    if (failures > 0) error stop 1
  end subroutine
end module
