! Every specific of wefft_execute, and each argument of wefft_plan_create, against direct sums.
program test_transforms
  use, intrinsic :: iso_c_binding
  use testing
  implicit none

  call complex_in_three_dimensions()
  call real_halves_the_first_axis(6)
  call real_halves_the_first_axis(7)
  call real_halves_the_first_transformed_axis()
  call cosines_and_sines()
  call leading_dimensions_and_transposition()
  call other_ranks_and_sections()
  call buffers()
  call finish()

contains

  subroutine complex_in_three_dimensions()
    complex(dp) :: x(3, 4, 5), y(3, 4, 5), expected(60)
    complex(sp) :: x32(3, 4, 5), y32(3, 4, 5)
    type(wefft_plan) :: plan
    x = reshape(noise(60), shape(x))
    x32 = cmplx(x, kind=sp)
    expected = dft(x, shape(x), [1, 2, 3], -1)

    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, shape(x))
    call wefft_execute(plan, x, y)
    call expect_close("c2c", [y], expected, F64_LIMIT)
    call wefft_plan_destroy(plan)

    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, shape(x), flags=WEFFT_ACCUMULATE)
    call wefft_execute(plan, x, y)
    call expect_close("accumulate", [y], 2*expected, F64_LIMIT)
    call wefft_plan_destroy(plan)

    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, shape(x), direction=WEFFT_BACKWARD, &
                           scale=1.0_dp/120, flags=WEFFT_IN_PLACE)
    call wefft_execute(plan, y)
    call expect_close("backward, scaled, in place", [y], [x], F64_LIMIT)
    call wefft_plan_destroy(plan)

    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F32, shape(x), batch_axes=[3, 1])
    call wefft_execute(plan, x32, y32)
    call expect_close("f32, axis 2", [complex(dp) :: y32], dft(x, shape(x), [2], -1), F32_LIMIT)
    call wefft_plan_destroy(plan)

    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F32, shape(x), batch_axes=[3], &
                           flags=WEFFT_IN_PLACE)
    call wefft_execute(plan, x32)
    call expect_close("f32 planes", [complex(dp) :: x32], dft(x, shape(x), [1, 2], -1), F32_LIMIT)
    call wefft_plan_destroy(plan)
  end subroutine

  subroutine real_halves_the_first_axis(n)
    integer, intent(in) :: n
    real(dp) :: x(n, 5), back(n, 5), padded(2*(n/2 + 1), 5)
    real(sp) :: back32(n, 5)
    complex(dp) :: whole(n, 5), half(n/2 + 1, 5)
    complex(sp) :: half32(n/2 + 1, 5)
    type(wefft_plan) :: plans(6)
    integer :: i
    x = reshape(real(noise(5*n)), shape(x))
    whole = reshape(dft(cmplx(x, kind=dp), shape(x), [1, 2], -1), shape(x))
    call wefft_plan_create(plans(1), WEFFT_R2C, WEFFT_F64, shape(x))
    call wefft_plan_create(plans(2), WEFFT_C2R, WEFFT_F64, shape(x))
    call wefft_plan_create(plans(3), WEFFT_R2C, WEFFT_F32, shape(x))
    call wefft_plan_create(plans(4), WEFFT_C2R, WEFFT_F32, shape(x))
    call wefft_plan_create(plans(5), WEFFT_R2C, WEFFT_F64, shape(x), flags=WEFFT_IN_PLACE)
    call wefft_plan_create(plans(6), WEFFT_C2R, WEFFT_F64, shape(x), flags=WEFFT_IN_PLACE)

    call wefft_execute(plans(1), x, half)
    call wefft_execute(plans(2), half, back)
    call expect_close("r2c", [half], [whole(:n/2 + 1, :)], F64_LIMIT)
    call expect_close("c2r", [complex(dp) :: back], [complex(dp) :: 5*n*x], F64_LIMIT)
    call wefft_execute(plans(3), real(x, sp), half32)
    call wefft_execute(plans(4), half32, back32)
    call expect_close("r2c f32", [complex(dp) :: half32], [half], F32_LIMIT)
    call expect_close("c2r f32", [complex(dp) :: back32], [complex(dp) :: back], F32_LIMIT)

    padded(:n, :) = x
    call wefft_execute(plans(5), padded)
    call expect_close("r2c in place", [cmplx(padded(1::2, :), padded(2::2, :), dp)], [half], &
                      F64_LIMIT)
    call wefft_execute(plans(6), padded)
    call expect_close("c2r in place, on reals", [complex(dp) :: padded(:n, :)], &
                      [complex(dp) :: back], F64_LIMIT)
    call wefft_execute(plans(6), half)
    padded(1::2, :) = real(half)
    padded(2::2, :) = aimag(half)
    call expect_close("c2r in place, on complex values", [complex(dp) :: padded(:n, :)], &
                      [complex(dp) :: back], F64_LIMIT)
    do i = 1, size(plans)
      call wefft_plan_destroy(plans(i))
    end do
  end subroutine

  subroutine real_halves_the_first_transformed_axis()
    real(dp) :: x(3, 8, 5)
    complex(dp) :: whole(3, 8, 5), half(3, 5, 5)
    type(wefft_plan) :: plan
    x = reshape(real(noise(120)), shape(x))
    whole = reshape(dft(cmplx(x, kind=dp), shape(x), [2, 3], -1), shape(x))
    call wefft_plan_create(plan, WEFFT_R2C, WEFFT_F64, shape(x), batch_axes=[1])
    call wefft_execute(plan, x, half)
    call expect_close("r2c of interleaved fields", [half], [whole(:, :5, :)], F64_LIMIT)
    call wefft_plan_destroy(plan)
  end subroutine

  subroutine cosines_and_sines()
    real(dp) :: x(6, 9), y(6, 9), cosines(6, 6), sines(9, 9)
    real(sp) :: x32(6, 9), y32(6, 9)
    complex(dp) :: expected(54)
    type(wefft_plan) :: plan
    integer :: j, k
    x = reshape(real(noise(54)), shape(x))
    x32 = real(x, sp)
    cosines = reshape([((2*cos(pi*mod((2*j + 1)*k, 24)/12), k=0, 5), j=0, 5)], [6, 6])
    sines = reshape([((2*sin(pi*mod(j*k, 20)/10), k=1, 9), j=1, 9)], [9, 9])
    expected = [matmul(cosines, matmul(x, sines))]

    call wefft_plan_create(plan, WEFFT_R2R, WEFFT_F64, shape(x), r2r_kinds=[WEFFT_DCT2, WEFFT_DST1])
    call wefft_execute(plan, x, y)
    call expect_close("r2r", [complex(dp) :: y], expected, F64_LIMIT)
    call wefft_plan_destroy(plan)

    call wefft_plan_create(plan, WEFFT_R2R, WEFFT_F32, shape(x), r2r_kinds=[WEFFT_DCT2, 0], &
                           batch_axes=[2])
    call wefft_execute(plan, x32, y32)
    call wefft_plan_destroy(plan)
    call wefft_plan_create(plan, WEFFT_R2R, WEFFT_F32, shape(x), r2r_kinds=[0, WEFFT_DST1], &
                           batch_axes=[1], flags=WEFFT_IN_PLACE)
    call wefft_execute(plan, y32)
    call expect_close("r2r f32, an axis at a time", [complex(dp) :: y32], expected, F32_LIMIT)
    call wefft_plan_destroy(plan)
  end subroutine

  subroutine leading_dimensions_and_transposition()
    complex(dp) :: x(7, 6), y(5, 4), expected(5, 4)
    type(wefft_plan) :: plan
    x = reshape(noise(42), shape(x))
    y = 9
    expected = 9
    expected(:3, :) = transpose(reshape(dft(x(:4, 2:4), [4, 3], [1, 2], -1), [4, 3]))
    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [4, 3], in_strides=[1, 7], &
                           out_strides=[5, 1])
    call wefft_execute(plan, x(:, 2:), y)
    call expect_close("strides, and the gaps between them", [y], [expected], F64_LIMIT)
    call wefft_plan_destroy(plan)
  end subroutine

  subroutine through_assumed_size(plan, x, y)
    type(wefft_plan), intent(in) :: plan
    complex(dp) :: x(*), y(2, *)
    call wefft_execute(plan, x, y)
  end subroutine

  subroutine other_ranks_and_sections()
    complex(dp) :: flat(30), merged(6, 4), many(2, 3, 4, 2), expected(24)
    type(wefft_plan) :: plan
    flat = noise(30)
    many = 0
    expected = dft(flat(4:), [2, 3, 4], [1, 2, 3], -1)
    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [2, 3, 4])
    call wefft_execute(plan, flat(4:), merged)
    call expect_close("flat and merged axes", [merged], expected, F64_LIMIT)
    call wefft_execute(plan, flat(4:), many(:, :, :, 2))
    call expect_close("a contiguous section", [many], [0*expected, expected], F64_LIMIT)
    call through_assumed_size(plan, flat(4:), many)
    call expect_close("assumed sizes", [many], [expected, expected], F64_LIMIT)
    call wefft_plan_destroy(plan)

    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [6, 0], batch_axes=[2])
    call wefft_execute(plan, flat(:0), merged(:, :0))
    call wefft_execute(plan, flat, merged)
    call expect_close("an empty batch writes nothing", [merged], expected, F64_LIMIT)
    call wefft_plan_destroy(plan)
  end subroutine

  subroutine buffers()
    integer, parameter :: n = 12
    complex(dp), target :: x(n)
    complex(dp), pointer :: y(:)
    complex(sp) :: c32(n)
    real(dp) :: r64(2*n)
    real(sp) :: r32(2*n)
    type(c_ptr) :: host
    type(wefft_device) :: device
    type(wefft_buffer) :: there, workspace
    type(wefft_plan) :: plan
    x = noise(n)
    call wefft_device_open(device, "cpu   ", threads=2)
    call wefft_alloc_host(device, 16_int64*n, host)
    call c_f_pointer(host, y, [n])
    call wefft_alloc(device, 16_int64*n, there)

    call wefft_plan_create(plan, WEFFT_C2C, WEFFT_F64, [n], in_strides=[-1], device=device)
    call wefft_execute(plan, wefft_buffer(c_loc(x), 16*(n - 1)), there, queue=c_null_ptr)
    call wefft_wait(device)
    call wefft_download(device, y, there)
    call expect_close("a negative stride", y, dft(x(n:1:-1), [n], [1], -1), F64_LIMIT)
    call wefft_plan_destroy(plan)

    call wefft_upload(device, there, x)
    call wefft_download(device, r64, there)
    call wefft_upload(device, there, real(r64, sp))
    call wefft_download(device, c32, there)
    call wefft_upload(device, there, 2*c32)
    call wefft_download(device, r32, there)
    call wefft_upload(device, there, real(r32, dp))
    call wefft_download(device, y, there)
    call expect_close("copies of each type", y, 2*x, 0.0_dp)

    ! In place, a change of layout goes through the workspace.
    call wefft_plan_create(plan, WEFFT_R2R, WEFFT_F64, [4, 6], r2r_kinds=[WEFFT_DST1, 0], &
                           batch_axes=[2], out_strides=[6, 1], &
                           flags=WEFFT_IN_PLACE + WEFFT_CALLER_WORKSPACE)
    call expect("the plan needs a workspace", wefft_plan_workspace_bytes(plan) > 0)
    call wefft_alloc(device, wefft_plan_workspace_bytes(plan), workspace)
    r64 = 0
    r64(1) = 1
    call wefft_execute(plan, r64, workspace=workspace)
    call expect_close("the caller's workspace", [complex(dp) :: r64(1::6)], &
                      [complex(dp) :: 2*sin(pi*[1, 2, 3, 4]/5)], F64_LIMIT)
    call wefft_plan_destroy(plan)

    call wefft_free(device, workspace)
    call wefft_free(device, there)
    call wefft_free_host(device, host)
    call wefft_device_close(device)
    call expect("freeing clears", .not. (c_associated(there%handle) .or. c_associated(host)))
  end subroutine
end program
