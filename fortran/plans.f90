! Plans of either sort: the C plan, what it needs of arrays, and the one way in which it runs.
module wefft_plans
  use wefft_devices
  implicit none

  type :: wefft_plan
    private
    type(c_ptr) :: handle = c_null_ptr
    type(array_layout) :: in, out, potential
    logical :: takes_arrays = .false.
  end type

contains

  ! A cl_mem is no address, so an OpenCL plan cannot take arrays.
  logical function has_addresses(device)
    type(wefft_device), intent(in), optional :: device
    has_addresses = index(from_c(c_device_name(handle_of(device))), "opencl") /= 1
  end function

  type(wefft_plan) function new_plan(handle, takes_arrays, in, out, potential) result(plan)
    type(c_ptr), intent(in) :: handle
    logical, intent(in) :: takes_arrays
    type(array_layout), intent(in) :: in, out
    type(array_layout), intent(in), optional :: potential
    plan%handle = handle
    plan%takes_arrays = takes_arrays
    plan%in = in
    plan%out = out
    if (present(potential)) plan%potential = potential
  end function

  subroutine wefft_plan_destroy(plan)
    type(wefft_plan), intent(inout) :: plan
    call c_plan_destroy(plan%handle)
    plan%handle = c_null_ptr
  end subroutine

  integer(c_int64_t) function wefft_plan_workspace_bytes(plan)
    type(wefft_plan), intent(in) :: plan
    wefft_plan_workspace_bytes = c_workspace_bytes(plan%handle)
  end function

  integer function check_call(plan, has_potential) result(status)
    type(wefft_plan), intent(in) :: plan
    logical, intent(in) :: has_potential
    status = WEFFT_OK
    if (.not. c_associated(plan%handle)) then
      status = refuse("the plan was not created, or has been destroyed")
    else if (has_potential .neqv. plan%potential%count /= 0) then
      status = refuse("potential must be present for WEFFT_APPLY_POTENTIAL, and only then")
    end if
  end function

  integer function run_on_buffers(plan, in, out, queue, workspace, potential) result(status)
    type(wefft_plan), intent(in) :: plan
    type(wefft_buffer), intent(in) :: in
    type(wefft_buffer), intent(in), optional :: out, workspace, potential
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), target :: arrays(1)
    type(c_args) :: args
    status = check_call(plan, present(potential))
    if (status /= WEFFT_OK) return
    args%size = c_sizeof(args)
    args%in = in
    if (present(out)) args%out = out
    if (present(queue)) args%queue = queue
    if (present(workspace)) then
      args%workspace = workspace
      args%workspace_bytes = c_workspace_bytes(plan%handle)
    end if
    if (present(potential)) then
      arrays = potential
      args%arrays = c_loc(arrays)
      args%array_count = 1
    end if
    status = c_execute(plan%handle, args)
  end function

  ! The array of an in-place real transform may have the type of either side.
  integer function check_in_place(plan, array) result(status)
    type(wefft_plan), intent(in) :: plan
    type(array_view), intent(in) :: array
    if (array%element%is_complex .eqv. plan%in%element%is_complex) then
      status = check_array("the array", array, plan%in)
      if (status == WEFFT_OK) status = check_room("the array", array, plan%out)
    else
      status = check_array("the array", array, plan%out)
      if (status == WEFFT_OK) status = check_room("the array", array, plan%in)
    end if
  end function

  integer function run_on_arrays(plan, in, queue, workspace, out, potential) result(status)
    type(wefft_plan), intent(in) :: plan
    type(array_view), intent(in) :: in
    type(array_view), intent(in), optional :: out, potential
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    type(wefft_buffer) :: out_buffer
    status = check_call(plan, present(potential))
    if (status /= WEFFT_OK) return
    if (.not. plan%takes_arrays) then
      status = refuse("an OpenCL plan runs on wefft_buffers, not on arrays")
    else if (present(out)) then
      status = check_array("in", in, plan%in)
      if (status == WEFFT_OK) status = check_array("out", out, plan%out)
      out_buffer = out%buffer
    else
      status = check_in_place(plan, in)
    end if
    if (status /= WEFFT_OK) return
    if (present(potential)) then
      status = check_array("potential", potential, plan%potential)
      if (status /= WEFFT_OK) return
      status = run_on_buffers(plan, in%buffer, out_buffer, queue, workspace, potential%buffer)
    else
      status = run_on_buffers(plan, in%buffer, out_buffer, queue, workspace)
    end if
  end function
end module
