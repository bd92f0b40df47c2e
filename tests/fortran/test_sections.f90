! Arrays whose elements are not neighbours. A compiler may pass them as they are, which the module
! must refuse, or copy them in and out, which must give the right result.
program test_sections
  use, intrinsic :: iso_fortran_env, only: compiler_version
  use testing
  implicit none

  type :: point
    real(dp) :: value, other
  end type

  integer, parameter :: n = 8
  type(point), target :: points(n)
  real(dp), target :: table(2, n)
  real(dp), pointer :: alias(:)
  complex(dp) :: start(n), transformed(n)
  type(wefft_plan) :: plan
  integer :: stat, j, k

  start = noise(n)
  transformed = [(cmplx(2*sum(real(start)*sin(pi*mod([(j*k, j=1, n)], 2*n + 2)/(n + 1))), &
                        aimag(start(k)), dp), k=1, n)]
  call wefft_plan_create(plan, WEFFT_R2R, WEFFT_F64, [n], r2r_kinds=[WEFFT_DST1], &
                         flags=WEFFT_IN_PLACE)
  call reset()

  call wefft_execute(plan, table(1, :), stat=stat)
  call judge("a row", cmplx(table(1, :), table(2, :), dp))
  alias => table(1, :)
  call wefft_execute(plan, alias, stat=stat)
  call judge("a pointer to a row", cmplx(table(1, :), table(2, :), dp))
  call through_assumed_shape(table(1, :))
  call judge("a row, through a dummy", cmplx(table(1, :), table(2, :), dp))

  call wefft_execute(plan, points%value, stat=stat)
  call judge("a component", cmplx(points%value, points%other, dp))
  alias => points%value
  call wefft_execute(plan, alias, stat=stat)
  call judge("a pointer to a component", cmplx(points%value, points%other, dp))
  call through_assumed_shape(points%value)
  call judge("a component, through a dummy", cmplx(points%value, points%other, dp))
  if (any(index(compiler_version(), ["GCC version 10.", "GCC version 11."]) > 0)) then
    print "(a)", "skipped: a component through a pointer dummy, whose gaps this compiler forgets"
  else
    call through_pointer(alias)
    call judge("a component, through a pointer dummy", cmplx(points%value, points%other, dp))
  end if
  associate (values => points%value)
    call wefft_execute(plan, values, stat=stat)
  end associate
  call judge("an associated component", cmplx(points%value, points%other, dp))
  call wefft_plan_destroy(plan)
  call finish()

contains

  subroutine reset()
    points = [(point(real(start(j)), aimag(start(j))), j=1, n)]
    table(1, :) = real(start)
    table(2, :) = aimag(start)
  end subroutine

  subroutine through_assumed_shape(x)
    real(dp), intent(inout), target :: x(:)
    call wefft_execute(plan, x, stat=stat)
  end subroutine

  subroutine through_pointer(x)
    real(dp), pointer, intent(in) :: x(:)
    call wefft_execute(plan, x, stat=stat)
  end subroutine

  subroutine judge(what, pairs)
    character(*), intent(in) :: what
    complex(dp), intent(in) :: pairs(:)
    if (stat /= WEFFT_OK) call expect_refusal(stat, "is not contiguous")
    call expect_close(what, pairs, merge(transformed, start, stat == WEFFT_OK), F64_LIMIT)
    call reset()
  end subroutine
end program
