! Constant arrays have all their spectrum in the first bin, and a constant potential multiplies.
program context
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use wefft
  implicit none
  integer, parameter :: n1 = 6, n2 = 5, n3 = 4, npw = 2, npwx = 3, bands = 2
  integer :: nl(4) = [1, 2, 7, 120], igk(npwx) = [4, 2, 0], stat
  complex(dp), save :: a(128, 40), psi(npwx, bands) = 3, hpsi(npwx, bands) = 1
  real(dp) :: v(n1*n2*n3) = 2
  type(wefft_device) :: device
  type(wefft_buffer) :: buffer
  type(wefft_planewave_basis) :: basis
  type(wefft_plan) :: plan

  a = 1
  include "block2.f90"
  call expect_near(a([1, 2, 101], 40), [100, 0, 1])
  call wefft_plan_destroy(plan)

  a = 1
  include "block3.f90"
  call expect_near(a(1, :2), [size(a), 0])
  call wefft_plan_destroy(plan)
  call wefft_free(device, buffer)
  call wefft_device_close(device)

  include "block4.f90"
  call expect_near(hpsi(:, bands), [7, 7, 1])
  call wefft_plan_destroy(plan)
  call wefft_planewave_basis_destroy(basis)

  include "block5.f90"
  if (stat /= WEFFT_ERROR_NO_DEVICE) error stop "cuda:99 should be missing"

contains

  subroutine expect_near(got, expected)
    complex(dp), intent(in) :: got(:)
    integer, intent(in) :: expected(:)
    if (all(abs(got - expected) <= 1e-14_dp*maxval(expected))) return
    print *, "got", got, "expected", expected
    error stop 1
  end subroutine
end program
