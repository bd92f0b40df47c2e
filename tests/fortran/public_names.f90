! Every public name and keyword of the module, as programs may spell them. This is only compiled:
! if it no longer compiles, neither would they. Add to it, and never take away.
module public_names
  use, intrinsic :: iso_c_binding
  use wefft, only: &
    WEFFT_OK, WEFFT_ERROR_INVALID, WEFFT_ERROR_UNSUPPORTED, WEFFT_ERROR_NO_DEVICE, &
    WEFFT_ERROR_OUT_OF_MEMORY, WEFFT_ERROR_COMPILE, WEFFT_ERROR_DRIVER, &
    WEFFT_C2C, WEFFT_R2C, WEFFT_C2R, WEFFT_R2R, WEFFT_F32, WEFFT_F64, &
    WEFFT_DCT1, WEFFT_DCT2, WEFFT_DCT3, WEFFT_DCT4, &
    WEFFT_DST1, WEFFT_DST2, WEFFT_DST3, WEFFT_DST4, WEFFT_FORWARD, WEFFT_BACKWARD, &
    WEFFT_IN_PLACE, WEFFT_OVERWRITE_INPUT, WEFFT_CALLER_WORKSPACE, WEFFT_ACCUMULATE, &
    WEFFT_MEASURE, WEFFT_GRID_TO_LIST, WEFFT_LIST_TO_GRID, WEFFT_APPLY_POTENTIAL, &
    wefft_version, wefft_last_error, &
    wefft_device, wefft_device_open, wefft_device_close, wefft_device_name, wefft_wait, &
    wefft_buffer, wefft_alloc, wefft_free, wefft_alloc_host, wefft_free_host, &
    wefft_upload, wefft_download, &
    wefft_plan, wefft_plan_create, wefft_plan_destroy, wefft_plan_workspace_bytes, wefft_execute, &
    wefft_planewave_basis, wefft_planewave_basis_create, wefft_planewave_basis_destroy, &
    wefft_planewave_plan_create
  implicit none

  type(wefft_device) :: device
  type(wefft_plan) :: plan
  type(wefft_planewave_basis) :: basis
  type(wefft_buffer) :: buffer
  type(c_ptr) :: queue, memory
  integer(c_int64_t) :: bytes
  integer :: stat
  real(c_float) :: r32(1), other_r32(1)
  real(c_double) :: r64(1), other_r64(1)
  complex(c_float) :: c32(1), other_c32(1)
  complex(c_double) :: c64(1), other_c64(1)

contains

  subroutine devices()
    call wefft_device_open(device=device, name="cpu", threads=1, stat=stat)
    print *, wefft_device_name(device=device), wefft_version(), wefft_last_error()
    call wefft_wait(device=device, queue=queue, stat=stat)
    call wefft_alloc(device=device, bytes=bytes, buffer=buffer, stat=stat)
    call wefft_free(device=device, buffer=buffer)
    call wefft_alloc_host(device=device, bytes=bytes, memory=memory, stat=stat)
    call wefft_free_host(device=device, memory=memory)
    call wefft_device_close(device=device)
    buffer = wefft_buffer(handle=memory, offset=bytes)
  end subroutine

  subroutine copies()
    call wefft_upload(device=device, to=buffer, from=r32, stat=stat)
    call wefft_upload(device=device, to=buffer, from=r64, stat=stat)
    call wefft_upload(device=device, to=buffer, from=c32, stat=stat)
    call wefft_upload(device=device, to=buffer, from=c64, stat=stat)
    call wefft_download(device=device, to=r32, from=buffer, stat=stat)
    call wefft_download(device=device, to=r64, from=buffer, stat=stat)
    call wefft_download(device=device, to=c32, from=buffer, stat=stat)
    call wefft_download(device=device, to=c64, from=buffer, stat=stat)
  end subroutine

  subroutine plans()
    call wefft_plan_create(plan=plan, kind=WEFFT_C2C, precision=WEFFT_F32, shape=[1], &
                           direction=WEFFT_FORWARD, batch_axes=[1], in_strides=[1], &
                           out_strides=[1], r2r_kinds=[WEFFT_DCT2], scale=1.0_c_double, &
                           flags=WEFFT_MEASURE, device=device, stat=stat)
    bytes = wefft_plan_workspace_bytes(plan=plan)
    call wefft_plan_destroy(plan=plan)
    call wefft_planewave_basis_create(basis=basis, shape=[1], index=[1], mirror=[1], &
                                      device=device, stat=stat)
    call wefft_planewave_plan_create(plan=plan, basis=basis, kind=WEFFT_GRID_TO_LIST, &
                                     precision=WEFFT_F32, real_grid=.true., batch=1, &
                                     batch_axes=[1], grid_strides=[1], grid_distance=1, &
                                     list_distance=1, scale=1.0_c_double, &
                                     flags=WEFFT_ACCUMULATE, stat=stat)
    call wefft_planewave_basis_destroy(basis=basis)
  end subroutine

  subroutine executions()
    call wefft_execute(plan=plan, in=buffer, out=buffer, queue=queue, workspace=buffer, &
                       potential=buffer, stat=stat)

    call wefft_execute(plan=plan, in=c32, out=other_c32, queue=queue, workspace=buffer, &
                       potential=r32, stat=stat)
    call wefft_execute(plan=plan, in=r32, out=c32, queue=queue, workspace=buffer, stat=stat)
    call wefft_execute(plan=plan, in=c32, out=r32, queue=queue, workspace=buffer, stat=stat)
    call wefft_execute(plan=plan, in=r32, out=other_r32, queue=queue, workspace=buffer, stat=stat)
    call wefft_execute(plan=plan, in=c32, queue=queue, workspace=buffer, potential=r32, stat=stat)
    call wefft_execute(plan=plan, in=r32, queue=queue, workspace=buffer, stat=stat)

    call wefft_execute(plan=plan, in=c64, out=other_c64, queue=queue, workspace=buffer, &
                       potential=r64, stat=stat)
    call wefft_execute(plan=plan, in=r64, out=c64, queue=queue, workspace=buffer, stat=stat)
    call wefft_execute(plan=plan, in=c64, out=r64, queue=queue, workspace=buffer, stat=stat)
    call wefft_execute(plan=plan, in=r64, out=other_r64, queue=queue, workspace=buffer, stat=stat)
    call wefft_execute(plan=plan, in=c64, queue=queue, workspace=buffer, potential=r64, stat=stat)
    call wefft_execute(plan=plan, in=r64, queue=queue, workspace=buffer, stat=stat)
  end subroutine
end module
