! Each mistake that the module can see gets its own message, and no data is touched.
! With the argument "stop" it makes one with no stat; with "opencl" it gives that device an array.
program test_refusals
  use testing
  implicit none

  type(wefft_plan) :: plan
  type(wefft_device) :: device
  complex(dp) :: x(8, 6), y(8, 6), wide(16, 6), flat(96)
  real(dp) :: reals(8, 6)
  character(8) :: mode
  integer :: stat

  x = 1
  y = 2
  wide = 2
  flat = 2
  reals = 2
  call get_command_argument(1, mode)
  if (mode == "stop") then
    call wefft_execute(plan, x, y)
  else if (mode == "opencl") then
    call wefft_device_open(device, "opencl", stat=stat)
    if (stat /= WEFFT_OK) print "(2a)", "skipped: ", wefft_last_error()
    if (stat /= WEFFT_OK) stop 77
    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [2], device=device)
    call wefft_execute(plan, x, y, stat=stat)
    call expect_refusal(stat, "an OpenCL plan runs on wefft_buffers")
    call wefft_plan_destroy(plan)
    call wefft_device_close(device)
  else
    call problems()
    call arrays()
    call copies()
    call plane_waves()
  end if
  call expect("no data is touched", all(abs([x + 1, y, wide, flat] - 2) <= 0))
  call finish()

contains

  subroutine problems()
    integer :: i
    call wefft_plan_create(plan, 4, WEFFT_F64, [8], stat=stat)
    call expect_refusal(stat, "kind must be")
    call wefft_plan_create(plan, WEFFT_C2C, 8, [8], stat=stat)
    call expect_refusal(stat, "precision must be")
    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [(1, i=1, 17)], stat=stat)
    call expect_refusal(stat, "1 to 16 axes")
    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [8, 6], batch_axes=[0], stat=stat)
    call expect_refusal(stat, "batch_axes(1) is 0, and must be from 1 to 2")
    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [8, 6], in_strides=[1], stat=stat)
    call expect_refusal(stat, "in_strides must have one entry for each axis")
    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [8], scale=0.0_dp, stat=stat)
    call expect_refusal(stat, "scale must not be 0")
    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [8, 0], stat=stat)
    call expect_refusal(stat, "shape[0] is 0")
    call expect_refusal(stat, "with the last axis first")
    call wefft_execute(plan, x, y, stat=stat)
    call expect_refusal(stat, "the plan was not created")
    call wefft_device_open(device, "abacus", stat=stat)
    call expect_refusal(stat, "abacus")
  end subroutine

  subroutine arrays()
    complex(sp) :: single(8, 6)
    complex(dp) :: wide_stack(16, 6, 2), long_stack(8, 4, 2), stack(8, 6, 2), split(2, 4, 3, 2)
    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, shape(x), stat=stat)
    call expect("stat is set on success", stat == WEFFT_OK)
    call wefft_execute(plan, wide(:8, :), y, stat=stat)
    call expect_refusal(stat, "in is not contiguous")
    call wefft_execute(plan, x, flat(::2), stat=stat)
    call expect_refusal(stat, "out is not contiguous")
    call wefft_execute(plan, x, y(:, 6:1:-1), stat=stat)
    call expect_refusal(stat, "out is not contiguous")
    call wefft_execute(plan, x, wide, stat=stat)
    call expect_refusal(stat, "out is 16x6, but with no strides or distance the plan needs 8x6")
    call wefft_execute(plan, x, wide_stack, stat=stat)
    call expect_refusal(stat, "out is 16x6x2, but with no strides or distance the plan needs 8x6")
    call wefft_execute(plan, x, long_stack, stat=stat)
    call expect_refusal(stat, "out is 8x4x2,")
    call wefft_execute(plan, x, stack, stat=stat)
    call expect("an array may hold more items", stat == WEFFT_OK)
    call wefft_execute(plan, x, split, stat=stat)
    call expect("an array may split the plan's axes", stat == WEFFT_OK)
    call wefft_execute(plan, x, flat(:47), stat=stat)
    call expect_refusal(stat, "out has size 47, and the plan needs 48")
    call wefft_execute(plan, x(1, 1), y, stat=stat)
    call expect_refusal(stat, "in has size 1,")
    call wefft_execute(plan, reals, y, stat=stat)
    call expect_refusal(stat, "in is f64 real, and the plan needs f64 complex")
    call wefft_execute(plan, cmplx(x, kind=sp), single, stat=stat)
    call expect_refusal(stat, "in is f32 complex")
    call wefft_execute(plan, x, y, potential=reals, stat=stat)
    call expect_refusal(stat, "only then")
    call wefft_execute(plan, x, stat=stat)
    call expect_refusal(stat, "args.out")
    call wefft_plan_destroy(plan)
    call wefft_execute(plan, x, y, stat=stat)
    call expect_refusal(stat, "has been destroyed")

    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, shape(x), out_strides=[1, 16])
    call wefft_execute(plan, x, flat(:87), stat=stat)
    call expect_refusal(stat, "out has size 87, and the plan needs 88")
    call wefft_plan_destroy(plan)

    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, shape(x), out_strides=[-1, 8])
    call wefft_execute(plan, x, y, stat=stat)
    call expect_refusal(stat, "a negative stride needs a wefft_buffer")
    call wefft_plan_destroy(plan)

    call wefft_plan_create(plan, WEFFT_R2C, WEFFT_F64, shape(reals), flags=WEFFT_IN_PLACE)
    call wefft_execute(plan, reals, stat=stat)
    call expect_refusal(stat, "the array has size 48, and the plan needs 60")
    call wefft_plan_destroy(plan)

    ! The input fits, and the spectrum does not.
    call wefft_plan_create(plan, WEFFT_R2C, WEFFT_F64, [48], in_strides=[1], flags=WEFFT_IN_PLACE)
    call wefft_execute(plan, reals, stat=stat)
    call expect_refusal(stat, "the array has size 48, and the plan needs 50")
    call wefft_plan_destroy(plan)
  end subroutine

  subroutine upload_assumed_size(buffer, array)
    type(wefft_buffer), intent(in) :: buffer
    complex(dp), intent(in) :: array(*)
    call wefft_upload(device, buffer, array, stat)
  end subroutine

  subroutine copies()
    type(wefft_buffer) :: buffer
    call wefft_alloc(device, 16_int64*size(flat), buffer)
    call wefft_download(device, flat(::2), buffer, stat)
    call expect_refusal(stat, "the array is not contiguous")
    call upload_assumed_size(buffer, flat)
    call expect_refusal(stat, "assumed size")
    call wefft_free(device, buffer)
  end subroutine

  subroutine plane_waves()
    type(wefft_planewave_basis) :: basis
    call wefft_planewave_basis_create(basis, [4, 3, 2], [1, 0], stat=stat)
    call expect_refusal(stat, "index(2) is 0, and must be from 1 to 24")
    call wefft_planewave_basis_create(basis, [4, 3, 2], [1, 2], [1, 25], stat=stat)
    call expect_refusal(stat, "mirror(2) is 25")
    call wefft_planewave_basis_create(basis, [4, 3, 2], [1, 2], [1], stat=stat)
    call expect_refusal(stat, "mirror must have the size of index")
    call wefft_planewave_basis_create(basis, [4, 3, 2, 1], [1], stat=stat)
    call expect_refusal(stat, "1 to 3 axes")
    call wefft_planewave_basis_create(basis, [4, 0], [1], stat=stat)
    call expect_refusal(stat, "must be positive")
    call wefft_planewave_plan_create(plan, basis, WEFFT_LIST_TO_GRID, WEFFT_F64, stat=stat)
    call expect_refusal(stat, "the basis was not created")

    call wefft_planewave_basis_create(basis, [3, 2, 2], [1, 2, 3, 4, 5, 6, 7, 8])
    call wefft_planewave_plan_create(plan, basis, WEFFT_LIST_TO_GRID, WEFFT_F64, batch=-1, &
                                     stat=stat)
    call expect_refusal(stat, "batch")
    call wefft_planewave_plan_create(plan, basis, WEFFT_LIST_TO_GRID, WEFFT_F64, batch=6)
    call wefft_execute(plan, x, wide, stat=stat)
    call expect_refusal(stat, "out is 16x6, but with no strides or distance the plan needs 3x2x2x6")
    call wefft_plan_destroy(plan)

    call wefft_planewave_plan_create(plan, basis, WEFFT_APPLY_POTENTIAL, WEFFT_F64, batch=6)
    call wefft_execute(plan, x, y, stat=stat)
    call expect_refusal(stat, "potential must be present")
    call wefft_execute(plan, x, y, potential=reals(:, 1), stat=stat)
    call expect_refusal(stat, "potential has size 8, and the plan needs 12")
    call wefft_execute(plan, wide, y, potential=[reals], stat=stat)
    call expect_refusal(stat, "in is 16x6, but with no strides or distance the plan needs 8x6")
    call wefft_plan_destroy(plan)
    call wefft_planewave_basis_destroy(basis)
  end subroutine
end program
