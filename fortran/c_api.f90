! The constants, structs and functions of wefft.h and planewave.h that the module uses.
module wefft_c_api
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: WEFFT_OK = 0, WEFFT_ERROR_INVALID = 1, WEFFT_ERROR_UNSUPPORTED = 2, &
                        WEFFT_ERROR_NO_DEVICE = 3, WEFFT_ERROR_OUT_OF_MEMORY = 4, &
                        WEFFT_ERROR_COMPILE = 5, WEFFT_ERROR_DRIVER = 6
  integer, parameter :: WEFFT_C2C = 0, WEFFT_R2C = 1, WEFFT_C2R = 2, WEFFT_R2R = 3
  integer, parameter :: WEFFT_DCT1 = 1, WEFFT_DCT2 = 2, WEFFT_DCT3 = 3, WEFFT_DCT4 = 4, &
                        WEFFT_DST1 = 5, WEFFT_DST2 = 6, WEFFT_DST3 = 7, WEFFT_DST4 = 8
  integer, parameter :: WEFFT_F32 = 0, WEFFT_F64 = 1
  integer, parameter :: WEFFT_FORWARD = -1, WEFFT_BACKWARD = 1
  integer, parameter :: WEFFT_IN_PLACE = 1, WEFFT_OVERWRITE_INPUT = 2, &
                        WEFFT_CALLER_WORKSPACE = 16, WEFFT_ACCUMULATE = 32, WEFFT_MEASURE = 64
  integer, parameter :: WEFFT_GRID_TO_LIST = 0, WEFFT_LIST_TO_GRID = 1, WEFFT_APPLY_POTENTIAL = 2
  integer, parameter :: WEFFT_MAX_RANK = 16

  type, bind(c) :: wefft_buffer
    type(c_ptr) :: handle = c_null_ptr
    integer(c_int64_t) :: offset = 0
  end type

  type, bind(c) :: c_cpu_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: threads = 0
    type(c_funptr) :: parallel_for = c_null_funptr
    type(c_ptr) :: user_data = c_null_ptr
  end type

  type, bind(c) :: c_problem
    integer(c_size_t) :: size = 0
    integer(c_int) :: kind = 0, precision = 0, direction = 0
    integer(c_int32_t) :: flags = 0
    integer(c_int) :: rank = 0
    integer(c_int32_t) :: batch_axes = 0
    integer(c_int64_t) :: shape(WEFFT_MAX_RANK) = 0
    integer(c_int64_t) :: in_strides(WEFFT_MAX_RANK) = 0, out_strides(WEFFT_MAX_RANK) = 0
    real(c_double) :: scale = 0
    integer(c_int) :: r2r_kinds(WEFFT_MAX_RANK) = 0
    type(c_ptr) :: ops = c_null_ptr
    integer(c_int) :: op_count = 0
    integer(c_int64_t) :: in_shape(WEFFT_MAX_RANK) = 0, out_shape(WEFFT_MAX_RANK) = 0
    integer(c_int64_t) :: spectrum_rows(WEFFT_MAX_RANK) = 0
  end type

  type, bind(c) :: c_args
    integer(c_size_t) :: size = 0
    type(wefft_buffer) :: in, out, in_imag, out_imag, workspace
    integer(c_int64_t) :: workspace_bytes = 0
    type(c_ptr) :: queue = c_null_ptr
    integer(c_int) :: wait_count = 0
    type(c_ptr) :: wait_events = c_null_ptr, done_event = c_null_ptr
    type(c_ptr) :: arrays = c_null_ptr, parameters = c_null_ptr
    integer(c_int) :: array_count = 0, parameter_count = 0
    type(wefft_buffer) :: sums
  end type

  type, bind(c) :: c_planewave_map
    integer(c_size_t) :: size = 0
    integer(c_int) :: rank = 0
    integer(c_int64_t) :: shape(3) = 0, count = 0
    type(c_ptr) :: index = c_null_ptr, mirror = c_null_ptr
  end type

  type, bind(c) :: c_planewave_problem
    integer(c_size_t) :: size = 0
    integer(c_int) :: kind = 0, precision = 0
    integer(c_int32_t) :: flags = 0
    logical(c_bool) :: real_grid = .false.
    integer(c_int64_t) :: batch = 0
    real(c_double) :: scale = 0
    integer(c_int32_t) :: batch_axes = 0
    integer(c_int64_t) :: grid_strides(3) = 0, grid_distance = 0, list_distance = 0
  end type

  interface
    pure integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
    pure type(c_ptr) function c_version() bind(c, name="wefft_version")
      import
    end function
    pure type(c_ptr) function c_last_error() bind(c, name="wefft_last_error")
      import
    end function
    subroutine c_set_last_error(cause) bind(c, name="wefft_set_last_error")
      import
      character(kind=c_char), intent(in) :: cause(*)
    end subroutine

    integer(c_int) function c_device_open(name, device) bind(c, name="wefft_device_open")
      import
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: device
    end function
    integer(c_int) function c_device_open_cpu(options, device) bind(c, name="wefft_device_open_cpu")
      import
      type(c_cpu_options), intent(in) :: options
      type(c_ptr), intent(out) :: device
    end function
    subroutine c_device_close(device) bind(c, name="wefft_device_close")
      import
      type(c_ptr), value :: device
    end subroutine
    pure type(c_ptr) function c_device_name(device) bind(c, name="wefft_device_name")
      import
      type(c_ptr), value :: device
    end function

    integer(c_int) function c_alloc(device, bytes, buffer) bind(c, name="wefft_alloc")
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: bytes
      type(wefft_buffer), intent(out) :: buffer
    end function
    subroutine c_free(device, buffer) bind(c, name="wefft_free")
      import
      type(c_ptr), value :: device
      type(wefft_buffer), value :: buffer
    end subroutine
    integer(c_int) function c_upload(device, to, from, bytes) bind(c, name="wefft_upload")
      import
      type(c_ptr), value :: device, from
      type(wefft_buffer), value :: to
      integer(c_int64_t), value :: bytes
    end function
    integer(c_int) function c_download(device, to, from, bytes) bind(c, name="wefft_download")
      import
      type(c_ptr), value :: device, to
      type(wefft_buffer), value :: from
      integer(c_int64_t), value :: bytes
    end function
    integer(c_int) function c_alloc_host(device, bytes, memory) bind(c, name="wefft_alloc_host")
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: bytes
      type(c_ptr), intent(out) :: memory
    end function
    subroutine c_free_host(device, memory) bind(c, name="wefft_free_host")
      import
      type(c_ptr), value :: device, memory
    end subroutine
    integer(c_int) function c_wait(device, queue) bind(c, name="wefft_wait")
      import
      type(c_ptr), value :: device, queue
    end function

    integer(c_int) function c_plan_create(device, problem, plan) bind(c, name="wefft_plan_create")
      import
      type(c_ptr), value :: device
      type(c_problem), intent(in) :: problem
      type(c_ptr), intent(out) :: plan
    end function
    subroutine c_plan_destroy(plan) bind(c, name="wefft_plan_destroy")
      import
      type(c_ptr), value :: plan
    end subroutine
    integer(c_int64_t) function c_workspace_bytes(plan) bind(c, name="wefft_plan_workspace_bytes")
      import
      type(c_ptr), value :: plan
    end function
    integer(c_int) function c_execute(plan, args) bind(c, name="wefft_execute")
      import
      type(c_ptr), value :: plan
      type(c_args), intent(in) :: args
    end function

    integer(c_int) function c_basis_create(device, map, basis) &
        bind(c, name="wefft_planewave_basis_create")
      import
      type(c_ptr), value :: device
      type(c_planewave_map), intent(in) :: map
      type(c_ptr), intent(out) :: basis
    end function
    subroutine c_basis_destroy(basis) bind(c, name="wefft_planewave_basis_destroy")
      import
      type(c_ptr), value :: basis
    end subroutine
    integer(c_int) function c_planewave_plan_create(basis, problem, plan) &
        bind(c, name="wefft_planewave_plan_create")
      import
      type(c_ptr), value :: basis
      type(c_planewave_problem), intent(in) :: problem
      type(c_ptr), intent(out) :: plan
    end function
  end interface
end module
