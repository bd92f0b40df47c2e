! Devices, and their memory.
module wefft_devices
  use wefft_arrays
  implicit none

  ! Until it is opened, it is the CPU with one thread.
  type :: wefft_device
    type(c_ptr), private :: handle = c_null_ptr
  end type

  interface wefft_upload
    module procedure upload_r32, upload_r64, upload_c32, upload_c64
  end interface

  interface wefft_download
    module procedure download_r32, download_r64, download_c32, download_c64
  end interface

contains

  type(c_ptr) function handle_of(device)
    type(wefft_device), intent(in), optional :: device
    handle_of = c_null_ptr
    if (present(device)) handle_of = device%handle
  end function

  subroutine wefft_device_open(device, name, threads, stat)
    type(wefft_device), intent(out) :: device
    character(*), intent(in) :: name
    integer, intent(in), optional :: threads
    integer, intent(out), optional :: stat
    type(c_cpu_options) :: options
    integer :: status
    status = c_device_open(trim(name)//c_null_char, device%handle)
    if (status == WEFFT_OK .and. present(threads)) then
      if (wefft_device_name(device) == "cpu") then
        call wefft_device_close(device)
        options%size = c_sizeof(options)
        options%threads = int(threads, c_int)
        status = c_device_open_cpu(options, device%handle)
      end if
    end if
    call report(status, stat)
  end subroutine

  subroutine wefft_device_close(device)
    type(wefft_device), intent(inout) :: device
    call c_device_close(device%handle)
    device%handle = c_null_ptr
  end subroutine

  function wefft_device_name(device) result(name)
    type(wefft_device), intent(in) :: device
    character(c_strlen(c_device_name(device%handle))) :: name
    name = from_c(c_device_name(device%handle))
  end function

  subroutine wefft_wait(device, queue, stat)
    type(wefft_device), intent(in) :: device
    type(c_ptr), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    type(c_ptr) :: chosen
    chosen = c_null_ptr
    if (present(queue)) chosen = queue
    call report(int(c_wait(device%handle, chosen)), stat)
  end subroutine

  subroutine wefft_alloc(device, bytes, buffer, stat)
    type(wefft_device), intent(in) :: device
    integer(c_int64_t), intent(in) :: bytes
    type(wefft_buffer), intent(out) :: buffer
    integer, intent(out), optional :: stat
    call report(int(c_alloc(device%handle, bytes, buffer)), stat)
  end subroutine

  subroutine wefft_free(device, buffer)
    type(wefft_device), intent(in) :: device
    type(wefft_buffer), intent(inout) :: buffer
    call c_free(device%handle, buffer)
    buffer = wefft_buffer()
  end subroutine

  subroutine wefft_alloc_host(device, bytes, memory, stat)
    type(wefft_device), intent(in) :: device
    integer(c_int64_t), intent(in) :: bytes
    type(c_ptr), intent(out) :: memory
    integer, intent(out), optional :: stat
    call report(int(c_alloc_host(device%handle, bytes, memory)), stat)
  end subroutine

  subroutine wefft_free_host(device, memory)
    type(wefft_device), intent(in) :: device
    type(c_ptr), intent(inout) :: memory
    call c_free_host(device%handle, memory)
    memory = c_null_ptr
  end subroutine

  integer function copy(device, buffer, array, to_device) result(status)
    type(wefft_device), intent(in) :: device
    type(wefft_buffer), intent(in) :: buffer
    type(array_view), intent(in) :: array
    logical, intent(in) :: to_device
    integer(c_int64_t) :: bytes
    bytes = array%count*bytes_of(array%element)
    status = check_contiguous("the array", array)
    if (status /= WEFFT_OK) return
    if (bytes < 0) then
      status = refuse("the array has an assumed size: pass a section of it")
    else if (to_device) then
      status = c_upload(device%handle, buffer, array%buffer%handle, bytes)
    else
      status = c_download(device%handle, array%buffer%handle, buffer, bytes)
    end if
  end function

  subroutine upload_r32(device, to, from, stat)
    type(wefft_device), intent(in) :: device
    type(wefft_buffer), intent(in) :: to
    real(c_float), intent(in), target :: from(..)
    integer, intent(out), optional :: stat
    call report(copy(device, to, view(from), to_device=.true.), stat)
  end subroutine

  subroutine upload_r64(device, to, from, stat)
    type(wefft_device), intent(in) :: device
    type(wefft_buffer), intent(in) :: to
    real(c_double), intent(in), target :: from(..)
    integer, intent(out), optional :: stat
    call report(copy(device, to, view(from), to_device=.true.), stat)
  end subroutine

  subroutine upload_c32(device, to, from, stat)
    type(wefft_device), intent(in) :: device
    type(wefft_buffer), intent(in) :: to
    complex(c_float), intent(in), target :: from(..)
    integer, intent(out), optional :: stat
    call report(copy(device, to, view(from), to_device=.true.), stat)
  end subroutine

  subroutine upload_c64(device, to, from, stat)
    type(wefft_device), intent(in) :: device
    type(wefft_buffer), intent(in) :: to
    complex(c_double), intent(in), target :: from(..)
    integer, intent(out), optional :: stat
    call report(copy(device, to, view(from), to_device=.true.), stat)
  end subroutine

  subroutine download_r32(device, to, from, stat)
    type(wefft_device), intent(in) :: device
    real(c_float), intent(inout), target :: to(..)
    type(wefft_buffer), intent(in) :: from
    integer, intent(out), optional :: stat
    call report(copy(device, from, view(to), to_device=.false.), stat)
  end subroutine

  subroutine download_r64(device, to, from, stat)
    type(wefft_device), intent(in) :: device
    real(c_double), intent(inout), target :: to(..)
    type(wefft_buffer), intent(in) :: from
    integer, intent(out), optional :: stat
    call report(copy(device, from, view(to), to_device=.false.), stat)
  end subroutine

  subroutine download_c32(device, to, from, stat)
    type(wefft_device), intent(in) :: device
    complex(c_float), intent(inout), target :: to(..)
    type(wefft_buffer), intent(in) :: from
    integer, intent(out), optional :: stat
    call report(copy(device, from, view(to), to_device=.false.), stat)
  end subroutine

  subroutine download_c64(device, to, from, stat)
    type(wefft_device), intent(in) :: device
    complex(c_double), intent(inout), target :: to(..)
    type(wefft_buffer), intent(in) :: from
    integer, intent(out), optional :: stat
    call report(copy(device, from, view(to), to_device=.false.), stat)
  end subroutine
end module
