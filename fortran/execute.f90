! wefft_execute for buffers, and for each type of array out of place and in place.
module wefft_execution
  use wefft_plans
  implicit none

  interface wefft_execute
    module procedure execute_buffers
    module procedure c2c_32, r2c_32, c2r_32, r2r_32, in_place_c32, in_place_r32
    module procedure c2c_64, r2c_64, c2r_64, r2r_64, in_place_c64, in_place_r64
  end interface

contains

  subroutine execute_buffers(plan, in, out, queue, workspace, potential, stat)
    type(wefft_plan), intent(in) :: plan
    type(wefft_buffer), intent(in) :: in
    type(wefft_buffer), intent(in), optional :: out, workspace, potential
    type(c_ptr), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    call report(run_on_buffers(plan, in, out, queue, workspace, potential), stat)
  end subroutine

  subroutine c2c_32(plan, in, out, queue, workspace, potential, stat)
    type(wefft_plan), intent(in) :: plan
    complex(c_float), intent(in), target :: in(..)
    complex(c_float), intent(inout), target :: out(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    real(c_float), intent(in), target, optional :: potential(..)
    integer, intent(out), optional :: stat
    if (present(potential)) then
      call report(run_on_arrays(plan, view(in), queue, workspace, view(out), view(potential)), stat)
    else
      call report(run_on_arrays(plan, view(in), queue, workspace, view(out)), stat)
    end if
  end subroutine

  subroutine r2c_32(plan, in, out, queue, workspace, stat)
    type(wefft_plan), intent(in) :: plan
    real(c_float), intent(in), target :: in(..)
    complex(c_float), intent(inout), target :: out(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    integer, intent(out), optional :: stat
    call report(run_on_arrays(plan, view(in), queue, workspace, view(out)), stat)
  end subroutine

  subroutine c2r_32(plan, in, out, queue, workspace, stat)
    type(wefft_plan), intent(in) :: plan
    complex(c_float), intent(in), target :: in(..)
    real(c_float), intent(inout), target :: out(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    integer, intent(out), optional :: stat
    call report(run_on_arrays(plan, view(in), queue, workspace, view(out)), stat)
  end subroutine

  subroutine r2r_32(plan, in, out, queue, workspace, stat)
    type(wefft_plan), intent(in) :: plan
    real(c_float), intent(in), target :: in(..)
    real(c_float), intent(inout), target :: out(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    integer, intent(out), optional :: stat
    call report(run_on_arrays(plan, view(in), queue, workspace, view(out)), stat)
  end subroutine

  subroutine in_place_c32(plan, in, queue, workspace, potential, stat)
    type(wefft_plan), intent(in) :: plan
    complex(c_float), intent(inout), target :: in(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    real(c_float), intent(in), target, optional :: potential(..)
    integer, intent(out), optional :: stat
    if (present(potential)) then
      call report(run_on_arrays(plan, view(in), queue, workspace, potential=view(potential)), stat)
    else
      call report(run_on_arrays(plan, view(in), queue, workspace), stat)
    end if
  end subroutine

  subroutine in_place_r32(plan, in, queue, workspace, stat)
    type(wefft_plan), intent(in) :: plan
    real(c_float), intent(inout), target :: in(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    integer, intent(out), optional :: stat
    call report(run_on_arrays(plan, view(in), queue, workspace), stat)
  end subroutine

  subroutine c2c_64(plan, in, out, queue, workspace, potential, stat)
    type(wefft_plan), intent(in) :: plan
    complex(c_double), intent(in), target :: in(..)
    complex(c_double), intent(inout), target :: out(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    real(c_double), intent(in), target, optional :: potential(..)
    integer, intent(out), optional :: stat
    if (present(potential)) then
      call report(run_on_arrays(plan, view(in), queue, workspace, view(out), view(potential)), stat)
    else
      call report(run_on_arrays(plan, view(in), queue, workspace, view(out)), stat)
    end if
  end subroutine

  subroutine r2c_64(plan, in, out, queue, workspace, stat)
    type(wefft_plan), intent(in) :: plan
    real(c_double), intent(in), target :: in(..)
    complex(c_double), intent(inout), target :: out(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    integer, intent(out), optional :: stat
    call report(run_on_arrays(plan, view(in), queue, workspace, view(out)), stat)
  end subroutine

  subroutine c2r_64(plan, in, out, queue, workspace, stat)
    type(wefft_plan), intent(in) :: plan
    complex(c_double), intent(in), target :: in(..)
    real(c_double), intent(inout), target :: out(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    integer, intent(out), optional :: stat
    call report(run_on_arrays(plan, view(in), queue, workspace, view(out)), stat)
  end subroutine

  subroutine r2r_64(plan, in, out, queue, workspace, stat)
    type(wefft_plan), intent(in) :: plan
    real(c_double), intent(in), target :: in(..)
    real(c_double), intent(inout), target :: out(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    integer, intent(out), optional :: stat
    call report(run_on_arrays(plan, view(in), queue, workspace, view(out)), stat)
  end subroutine

  subroutine in_place_c64(plan, in, queue, workspace, potential, stat)
    type(wefft_plan), intent(in) :: plan
    complex(c_double), intent(inout), target :: in(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    real(c_double), intent(in), target, optional :: potential(..)
    integer, intent(out), optional :: stat
    if (present(potential)) then
      call report(run_on_arrays(plan, view(in), queue, workspace, potential=view(potential)), stat)
    else
      call report(run_on_arrays(plan, view(in), queue, workspace), stat)
    end if
  end subroutine

  subroutine in_place_r64(plan, in, queue, workspace, stat)
    type(wefft_plan), intent(in) :: plan
    real(c_double), intent(inout), target :: in(..)
    type(c_ptr), intent(in), optional :: queue
    type(wefft_buffer), intent(in), optional :: workspace
    integer, intent(out), optional :: stat
    call report(run_on_arrays(plan, view(in), queue, workspace), stat)
  end subroutine
end module
