! The three plane-wave problems, with 1-based maps on a cube of unequal sides, against direct sums.
program test_planewave
  use testing
  implicit none

  integer, parameter :: n(3) = [5, 4, 6], points = 120, waves = 7, padded = 9, bands = 3
  ! The first and the last cell are among them; mirror(i) is the cell of -G.
  integer, parameter :: cells(waves) = [1, 120, 2, 6, 21, 48, 33]
  integer, parameter :: mirror(waves) = [1, 27, 5, 16, 101, 99, 114]
  type(wefft_planewave_basis) :: basis

  call wefft_planewave_basis_create(basis, n, cells)
  call complex_grids()
  call potential()
  call no_bands()
  call wefft_planewave_basis_destroy(basis)
  call real_grid_with_a_mirror()
  call one_axis_then_gather()
  call no_waves()
  call finish()

contains

  function to_grid(list) result(grid)
    complex(dp), intent(in) :: list(waves)
    complex(dp) :: grid(points)
    grid = 0
    grid(cells) = list
    grid = dft(grid, n, [1, 2, 3], 1)
  end function

  function to_list(grid) result(list)
    complex(dp), intent(in) :: grid(points)
    complex(dp) :: list(waves), cube(points)
    cube = dft(grid, n, [1, 2, 3], -1)
    list = cube(cells)
  end function

  subroutine complex_grids()
    complex(dp) :: lists(waves, bands), grids(n(1), n(2), n(3), bands), spaced(points + 5, bands)
    type(wefft_plan) :: plan
    integer :: b
    lists = reshape(noise(size(lists)), shape(lists))
    call wefft_planewave_plan_create(plan, basis, WEFFT_LIST_TO_GRID, WEFFT_F64, batch=bands)
    call wefft_execute(plan, lists, grids)
    call expect_close("list to grid", [grids], [(to_grid(lists(:, b)), b=1, bands)], F64_LIMIT)
    call wefft_plan_destroy(plan)

    spaced = reshape(noise(size(spaced)), shape(spaced))
    call wefft_planewave_plan_create(plan, basis, WEFFT_GRID_TO_LIST, WEFFT_F64, batch=bands, &
                                     grid_distance=size(spaced, 1), scale=0.5_dp)
    call wefft_execute(plan, spaced, lists)
    call expect_close("grid to list", [lists], [(to_list(spaced(:, b))/2, b=1, bands)], F64_LIMIT)
    call wefft_plan_destroy(plan)
  end subroutine

  subroutine potential()
    complex(dp) :: psi(padded, bands), h_psi(padded, bands), v_psi(padded, bands)
    complex(sp) :: psi32(padded, bands), h_psi32(padded, bands)
    real(dp) :: v(n(1) + 1, n(2), n(3))
    type(wefft_plan) :: plans(4)
    integer :: b, i
    psi = reshape(noise(size(psi)), shape(psi))
    v = reshape(real(noise(size(v))), shape(v))
    v_psi = psi
    do b = 1, bands
      v_psi(:waves, b) = to_list([v(:n(1), :, :)]*to_grid(psi(:, b)))
    end do
    h_psi = psi
    psi32 = cmplx(psi, kind=sp)
    h_psi32 = psi32
    do i = 1, size(plans)
      call wefft_planewave_plan_create(plans(i), basis, WEFFT_APPLY_POTENTIAL, &
                                       merge(WEFFT_F64, WEFFT_F32, i <= 2), batch=bands, &
                                       list_distance=padded, grid_strides=[1, 6, 24], &
                                       flags=merge(WEFFT_ACCUMULATE, WEFFT_IN_PLACE, mod(i, 2) > 0))
    end do

    call wefft_execute(plans(1), psi, h_psi, potential=v)
    call expect_close("accumulated", [h_psi(:waves, :) - psi(:waves, :), h_psi(waves + 1:, :)], &
                      [v_psi(:waves, :), psi(waves + 1:, :)], F64_LIMIT)
    call wefft_execute(plans(2), psi, potential=v)
    call expect_close("in place", [psi], [v_psi], F64_LIMIT)
    call wefft_execute(plans(3), psi32, h_psi32, potential=real(v, sp))
    call expect_close("accumulated, f32", [complex(dp) :: h_psi32], [h_psi], F32_LIMIT)
    call wefft_execute(plans(4), psi32, potential=real(v, sp))
    call expect_close("in place, f32", [complex(dp) :: psi32], [v_psi], F32_LIMIT)
    do i = 1, size(plans)
      call wefft_plan_destroy(plans(i))
    end do
  end subroutine

  subroutine real_grid_with_a_mirror()
    complex(dp) :: list(waves), back(waves), cube(points)
    real(dp) :: grid(n(1), n(2), n(3))
    type(wefft_plan) :: there, back_again
    list = noise(waves)
    list(1) = real(list(1))
    cube = 0
    cube(cells) = list
    cube(mirror) = conjg(list)
    call wefft_planewave_basis_create(basis, n, cells, mirror)
    call wefft_planewave_plan_create(there, basis, WEFFT_LIST_TO_GRID, WEFFT_F64, real_grid=.true.)
    call wefft_planewave_plan_create(back_again, basis, WEFFT_GRID_TO_LIST, WEFFT_F64, &
                                     real_grid=.true., scale=1.0_dp/points)
    call wefft_planewave_basis_destroy(basis)
    call wefft_execute(there, list, grid)
    call expect_close("mirrored", [complex(dp) :: grid], dft(cube, n, [1, 2, 3], 1), F64_LIMIT)
    call wefft_execute(back_again, grid, back)
    call expect_close("real grid to list", back, list, F64_LIMIT)
    call wefft_plan_destroy(there)
    call wefft_plan_destroy(back_again)
  end subroutine

  ! Lines that arrive as lines(line, point) are gathered from a cube(point, line).
  subroutine one_axis_then_gather()
    complex(dp) :: lines(8, 15), list(waves), cube(points)
    type(wefft_plan) :: plan
    lines = reshape(noise(points), shape(lines))
    cube = dft(transpose(lines), [15, 8], [1], -1)
    call wefft_planewave_basis_create(basis, [15, 8], cells)
    call wefft_planewave_plan_create(plan, basis, WEFFT_GRID_TO_LIST, WEFFT_F64, batch_axes=[2], &
                                     grid_strides=[8, 1])
    call wefft_execute(plan, lines, list)
    call expect_close("one axis, then the gather", list, cube(cells), F64_LIMIT)
    call wefft_plan_destroy(plan)
    call wefft_planewave_basis_destroy(basis)
  end subroutine

  ! As on an MPI rank that was given none.
  subroutine no_bands()
    complex(dp) :: lists(padded, 1), grids(points, 1)
    real(dp) :: v(points)
    type(wefft_plan) :: plan
    lists = 1
    grids = 2
    v = 3
    call wefft_planewave_plan_create(plan, basis, WEFFT_LIST_TO_GRID, WEFFT_F64, batch=0)
    call wefft_execute(plan, lists(:, :0), grids(:, :0))
    call wefft_execute(plan, lists, grids)
    call wefft_plan_destroy(plan)
    call wefft_planewave_plan_create(plan, basis, WEFFT_APPLY_POTENTIAL, WEFFT_F64, batch=0, &
                                     list_distance=padded, flags=WEFFT_IN_PLACE)
    call wefft_execute(plan, lists(:, :0), potential=v)
    call wefft_execute(plan, lists, potential=v)
    call wefft_plan_destroy(plan)
    call expect("no bands: nothing is touched", all(abs([lists + 1, grids] - 2) <= 0))
  end subroutine

  subroutine no_waves()
    complex(dp) :: list(0), grid(points)
    type(wefft_plan) :: plan
    grid = 1
    call wefft_planewave_basis_create(basis, n, cells(:0))
    call wefft_planewave_plan_create(plan, basis, WEFFT_LIST_TO_GRID, WEFFT_F64)
    call wefft_execute(plan, list, grid)
    call expect("an empty list gives zeros", all(abs(grid) <= 0))
    call wefft_plan_destroy(plan)
    call wefft_planewave_basis_destroy(basis)
  end subroutine
end program
