! A Fortran client: the transform of (1, 2, 3, 4) is (10, -2+2i, -2).
program client
  use wefft
  implicit none
  complex :: y(3)
  type(wefft_plan) :: plan
  call wefft_plan_create(plan, WEFFT_R2C, WEFFT_F32, [4])
  call wefft_execute(plan, [1.0, 2.0, 3.0, 4.0], y)
  call wefft_plan_destroy(plan)
  if (.not. all(y == [(10, 0), (-2, 2), (-2, 0)])) error stop 1
end program
