! Applies a local potential to a batch of bands, as a plane-wave code does, on any back end.
!
!     apply_potential [auto | cpu | cuda | opencl]
!
! With V = 2 cos(x), the result at the wave (h, k, l) is psi(h - 1, k, l) + psi(h + 1, k, l).
program apply_potential
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use wefft
  implicit none

  integer, parameter :: n(3) = [36, 40, 45], radius = 8, bands = 4
  integer, parameter :: max_waves = 2200 ! the leading dimension, with room to spare
  real(dp), parameter :: pi = acos(-1.0_dp)
  integer :: cells(max_waves), waves, h, k, l, i, band
  integer :: wave_at(-radius - 1:radius + 1, -radius:radius, -radius:radius)
  real(dp), allocatable :: v(:, :, :)
  complex(dp), allocatable :: psi(:, :), v_psi(:, :), expected(:)
  real(dp) :: error
  character(32) :: device_name
  type(wefft_device) :: device
  type(wefft_planewave_basis) :: basis
  type(wefft_plan) :: plan
  type(wefft_buffer) :: psi_there, v_there

  ! The waves within the cutoff, and the position of each in a cube(n(1), n(2), n(3)).
  waves = 0
  wave_at = 0
  do l = -radius, radius
    do k = -radius, radius
      do h = -radius, radius
        if (h**2 + k**2 + l**2 > radius**2) cycle
        waves = waves + 1
        wave_at(h, k, l) = waves
        cells(waves) = 1 + modulo(h, n(1)) + n(1)*(modulo(k, n(2)) + n(2)*modulo(l, n(3)))
      end do
    end do
  end do

  allocate (v(n(1), n(2), n(3)), psi(max_waves, bands), v_psi(max_waves, bands))
  do i = 1, n(1)
    v(i, :, :) = 2*cos(2*pi*(i - 1)/n(1))
  end do
  do band = 1, bands
    psi(:, band) = [(cmplx(sin(1.0_dp*i*band), cos(0.3_dp*i + band), dp), i=1, max_waves)]
  end do

  ! With no stat argument, a failure prints its cause and stops the program.
  device_name = "auto"
  if (command_argument_count() > 0) call get_command_argument(1, device_name)
  call wefft_device_open(device, device_name)
  call wefft_planewave_basis_create(basis, n, cells(:waves), device=device)
  call wefft_planewave_plan_create(plan, basis, WEFFT_APPLY_POTENTIAL, WEFFT_F64, batch=bands, &
                                   list_distance=max_waves, scale=1.0_dp/product(n), &
                                   flags=WEFFT_IN_PLACE)

  ! On the CPU alone, all this could be: call wefft_execute(plan, psi, potential=v)
  call wefft_alloc(device, 16*size(psi, kind=int64), psi_there)
  call wefft_alloc(device, 8*size(v, kind=int64), v_there)
  call wefft_upload(device, psi_there, psi)
  call wefft_upload(device, v_there, v)
  call wefft_execute(plan, psi_there, potential=v_there)
  call wefft_download(device, v_psi, psi_there)

  error = 0
  do l = -radius, radius
    do k = -radius, radius
      do h = -radius, radius
        if (wave_at(h, k, l) == 0) cycle
        expected = coefficients(wave_at(h - 1, k, l)) + coefficients(wave_at(h + 1, k, l))
        error = error + sum(abs(v_psi(wave_at(h, k, l), :) - expected)**2)
      end do
    end do
  end do
  error = sqrt(error/(waves*bands))
  print "(i0, a, i0, 3a, es8.1)", bands, " bands of ", waves, " waves on ", &
    wefft_device_name(device), ": rms error", error

  call wefft_free(device, psi_there)
  call wefft_free(device, v_there)
  call wefft_plan_destroy(plan)
  call wefft_planewave_basis_destroy(basis)
  call wefft_device_close(device)
  deallocate (v, psi, v_psi, expected)
  if (.not. error < 1e-14_dp) error stop "the result is wrong"

contains

  ! Those of every band at one wave; zeros for a wave beyond the cutoff.
  function coefficients(wave)
    integer, intent(in) :: wave
    complex(dp) :: coefficients(bands)
    coefficients = 0
    if (wave > 0) coefficients = psi(wave, :)
  end function
end program
