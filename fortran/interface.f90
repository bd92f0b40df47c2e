! The module that programs use, and all that is public in it. docs/fortran.md is the manual.
module wefft
  use wefft_c_api, only: &
    WEFFT_OK, WEFFT_ERROR_INVALID, WEFFT_ERROR_UNSUPPORTED, WEFFT_ERROR_NO_DEVICE, &
    WEFFT_ERROR_OUT_OF_MEMORY, WEFFT_ERROR_COMPILE, WEFFT_ERROR_DRIVER, &
    WEFFT_C2C, WEFFT_R2C, WEFFT_C2R, WEFFT_R2R, &
    WEFFT_DCT1, WEFFT_DCT2, WEFFT_DCT3, WEFFT_DCT4, &
    WEFFT_DST1, WEFFT_DST2, WEFFT_DST3, WEFFT_DST4, &
    WEFFT_F32, WEFFT_F64, WEFFT_FORWARD, WEFFT_BACKWARD, &
    WEFFT_IN_PLACE, WEFFT_OVERWRITE_INPUT, WEFFT_CALLER_WORKSPACE, WEFFT_ACCUMULATE, &
    WEFFT_MEASURE, WEFFT_GRID_TO_LIST, WEFFT_LIST_TO_GRID, WEFFT_APPLY_POTENTIAL, wefft_buffer
  use wefft_errors, only: wefft_version, wefft_last_error
  use wefft_devices, only: &
    wefft_device, wefft_device_open, wefft_device_close, wefft_device_name, wefft_wait, &
    wefft_alloc, wefft_free, wefft_alloc_host, wefft_free_host, wefft_upload, wefft_download
  use wefft_plans, only: wefft_plan, wefft_plan_destroy, wefft_plan_workspace_bytes
  use wefft_problems, only: &
    wefft_plan_create, wefft_planewave_basis, wefft_planewave_basis_create, &
    wefft_planewave_basis_destroy, wefft_planewave_plan_create
  use wefft_execution, only: wefft_execute
  implicit none
end module
