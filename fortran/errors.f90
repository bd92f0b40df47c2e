! Statuses and messages. Inside the module a function returns a status; each public subroutine ends
! with `report`. No string has a deferred length, which gfortran would keep in a static variable.
module wefft_errors
  use, intrinsic :: iso_fortran_env, only: error_unit
  use wefft_c_api
  implicit none

  integer, parameter :: MESSAGE_LENGTH = 200
  character(*), parameter :: PIECES = "(*(g0))"

contains

  function from_c(text) result(string)
    type(c_ptr), intent(in) :: text
    character(c_strlen(text)) :: string
    character(kind=c_char), pointer :: characters(:)
    call c_f_pointer(text, characters, [len(string)])
    string = transfer(characters, string)
  end function

  function wefft_version() result(version)
    character(c_strlen(c_version())) :: version
    version = from_c(c_version())
  end function

  function wefft_last_error() result(cause)
    character(c_strlen(c_last_error())) :: cause
    cause = from_c(c_last_error())
  end function

  integer function refuse(cause) result(status)
    character(*), intent(in) :: cause
    call c_set_last_error(trim(cause)//c_null_char)
    status = WEFFT_ERROR_INVALID
  end function

  ! Passes on the status of a C function whose message may number axes or elements.
  integer function in_c_terms(c_status) result(status)
    integer(c_int), intent(in) :: c_status
    status = c_status
    if (status /= WEFFT_ERROR_INVALID) return
    if (index(wefft_last_error(), "[") == 0 .and. index(wefft_last_error(), "at axis") == 0) return
    status = refuse(wefft_last_error()//" (in C's terms: from 0, and with the last axis first)")
  end function

  subroutine report(status, stat)
    integer, intent(in) :: status
    integer, intent(out), optional :: stat
    if (present(stat)) then
      stat = status
    else if (status /= WEFFT_OK) then
      write (error_unit, PIECES) "wefft: ", wefft_last_error()
      flush (error_unit)
      error stop 1
    end if
  end subroutine
end module
