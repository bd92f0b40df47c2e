! Plain and plane-wave problems, from Fortran's terms to C's: the axes are reversed, and what counts
! from 1 counts from 0.
module wefft_problems
  use wefft_plans
  implicit none

  type :: wefft_planewave_basis
    private
    type(c_ptr) :: handle = c_null_ptr
    integer :: rank = 0
    integer(c_int64_t) :: shape(3) = 0, count = 0
    logical :: takes_arrays = .false.
  end type

contains

  ! ---- Arguments. Each reader does nothing after an earlier failure. ----

  subroutine require(condition, cause, status)
    logical, intent(in) :: condition
    character(*), intent(in) :: cause
    integer, intent(inout) :: status
    if (status == WEFFT_OK .and. .not. condition) status = refuse(cause)
  end subroutine

  subroutine require_range(name, values, last, status)
    character(*), intent(in) :: name
    integer, intent(in) :: values(:)
    integer(c_int64_t), intent(in) :: last
    integer, intent(inout) :: status
    character(MESSAGE_LENGTH) :: message
    integer :: i
    do i = 1, size(values)
      if (values(i) >= 1 .and. values(i) <= last) cycle
      write (message, PIECES) name, "(", i, ") is ", values(i), ", and must be from 1 to ", last
      call require(.false., message, status)
      return
    end do
  end subroutine

  subroutine read_per_axis(name, values, rank, field, status)
    character(*), intent(in) :: name
    integer, intent(in), optional :: values(:)
    integer, intent(in) :: rank
    integer(c_int64_t), intent(inout) :: field(:)
    integer, intent(inout) :: status
    if (.not. present(values)) return
    call require(size(values) == rank, name//" must have one entry for each axis of shape", status)
    if (status == WEFFT_OK) field(:rank) = values(rank:1:-1)
  end subroutine

  subroutine read_batch_axes(axes, rank, bits, status)
    integer, intent(in), optional :: axes(:)
    integer, intent(in) :: rank
    integer(c_int32_t), intent(inout) :: bits
    integer, intent(inout) :: status
    integer :: i
    if (.not. present(axes)) return
    call require_range("batch_axes", axes, int(rank, c_int64_t), status)
    if (status /= WEFFT_OK) return
    do i = 1, size(axes)
      bits = ibset(bits, rank - axes(i))
    end do
  end subroutine

  ! C would take a scale of 0 for the default, which is 1.
  subroutine read_scale(scale, field, status)
    real(c_double), intent(in), optional :: scale
    real(c_double), intent(inout) :: field
    integer, intent(inout) :: status
    if (.not. present(scale)) return
    call require(.not. abs(scale) <= 0, "scale must not be 0", status)
    field = scale
  end subroutine

  ! ---- Plain transforms ----

  type(array_layout) function plain_layout(problem, is_complex, strides)
    type(c_problem), intent(in) :: problem
    logical, intent(in) :: is_complex
    integer(c_int64_t), intent(in) :: strides(:)
    integer(c_int64_t) :: extents(problem%rank)
    integer :: halved
    extents = problem%shape(problem%rank:1:-1)
    if (problem%kind == WEFFT_R2C .or. problem%kind == WEFFT_C2R) then
      halved = 1
      do while (btest(problem%batch_axes, problem%rank - halved))
        halved = halved + 1
      end do
      if (is_complex) then
        extents(halved) = extents(halved)/2 + 1
      else if (iand(int(problem%flags), WEFFT_IN_PLACE) /= 0 .and. all(strides == 0)) then
        extents(halved) = 2*(extents(halved)/2 + 1)
      end if
    end if
    plain_layout = layout_of(element_type(is_complex, problem%precision), extents, &
                             strides(problem%rank:1:-1))
  end function

  subroutine wefft_plan_create(plan, kind, precision, shape, direction, batch_axes, in_strides, &
                               out_strides, r2r_kinds, scale, flags, device, stat)
    type(wefft_plan), intent(out) :: plan
    integer, intent(in) :: kind, precision, shape(:)
    integer, intent(in), optional :: direction, batch_axes(:), in_strides(:), out_strides(:)
    integer, intent(in), optional :: r2r_kinds(:), flags
    real(c_double), intent(in), optional :: scale
    type(wefft_device), intent(in), optional :: device
    integer, intent(out), optional :: stat
    type(c_problem) :: problem
    type(c_ptr) :: handle
    integer(c_int64_t) :: kinds(WEFFT_MAX_RANK)
    integer :: rank, status

    status = WEFFT_OK
    rank = size(shape)
    kinds = 0
    call require(any(kind == [WEFFT_C2C, WEFFT_R2C, WEFFT_C2R, WEFFT_R2R]), &
                 "kind must be WEFFT_C2C, WEFFT_R2C, WEFFT_C2R or WEFFT_R2R", status)
    call require(any(precision == [WEFFT_F32, WEFFT_F64]), &
                 "precision must be WEFFT_F32 or WEFFT_F64", status)
    call require(rank >= 1 .and. rank <= WEFFT_MAX_RANK, "shape must have 1 to 16 axes", status)
    call read_per_axis("shape", shape, rank, problem%shape, status)
    call read_per_axis("in_strides", in_strides, rank, problem%in_strides, status)
    call read_per_axis("out_strides", out_strides, rank, problem%out_strides, status)
    call read_per_axis("r2r_kinds", r2r_kinds, rank, kinds, status)
    call read_batch_axes(batch_axes, rank, problem%batch_axes, status)
    call read_scale(scale, problem%scale, status)
    problem%size = c_sizeof(problem)
    problem%kind = int(kind, c_int)
    problem%precision = int(precision, c_int)
    problem%rank = int(rank, c_int)
    problem%r2r_kinds = int(kinds, c_int)
    if (present(direction)) problem%direction = int(direction, c_int)
    if (present(flags)) problem%flags = int(flags, c_int32_t)

    if (status == WEFFT_OK) status = in_c_terms(c_plan_create(handle_of(device), problem, handle))
    if (status == WEFFT_OK) plan = new_plan(handle, has_addresses(device), &
      plain_layout(problem, any(kind == [WEFFT_C2C, WEFFT_C2R]), problem%in_strides), &
      plain_layout(problem, any(kind == [WEFFT_C2C, WEFFT_R2C]), problem%out_strides))
    call report(status, stat)
  end subroutine

  ! ---- Plane waves ----

  subroutine read_cells(name, cells, shape, offsets, address, status)
    character(*), intent(in) :: name
    integer, intent(in) :: cells(:), shape(:)
    integer(c_int32_t), allocatable, target, intent(out) :: offsets(:)
    type(c_ptr), intent(inout) :: address
    integer, intent(inout) :: status
    integer :: failure
    if (status /= WEFFT_OK .or. size(cells) == 0) return
    call require_range(name, cells, product(int(shape, c_int64_t)), status)
    if (status /= WEFFT_OK) return
    allocate (offsets(size(cells)), stat=failure)
    if (failure /= 0) then
      call c_set_last_error("the host has no memory for a copy of "//name//c_null_char)
      status = WEFFT_ERROR_OUT_OF_MEMORY
      return
    end if
    offsets(:) = int(cells - 1, c_int32_t)
    address = c_loc(offsets)
  end subroutine

  subroutine wefft_planewave_basis_create(basis, shape, index, mirror, device, stat)
    type(wefft_planewave_basis), intent(out) :: basis
    integer, intent(in) :: shape(:), index(:)
    integer, intent(in), optional :: mirror(:)
    type(wefft_device), intent(in), optional :: device
    integer, intent(out), optional :: stat
    integer(c_int32_t), allocatable, target :: offsets(:), mirror_offsets(:)
    type(c_planewave_map) :: map
    integer :: status

    status = WEFFT_OK
    call require(size(shape) >= 1 .and. size(shape) <= 3, "shape must have 1 to 3 axes", status)
    call require(all(shape >= 1), "the lengths in shape must be positive", status)
    call read_per_axis("shape", shape, size(shape), map%shape, status)
    call read_cells("index", index, shape, offsets, map%index, status)
    if (present(mirror)) then
      call require(size(mirror) == size(index), "mirror must have the size of index", status)
      call read_cells("mirror", mirror, shape, mirror_offsets, map%mirror, status)
    end if
    map%size = c_sizeof(map)
    map%rank = size(shape, kind=c_int)
    map%count = size(index, kind=c_int64_t)

    if (status == WEFFT_OK) &
      status = in_c_terms(c_basis_create(handle_of(device), map, basis%handle))
    if (status == WEFFT_OK) then
      basis%rank = size(shape)
      basis%shape(:size(shape)) = shape
      basis%count = map%count
      basis%takes_arrays = has_addresses(device)
    end if
    call report(status, stat)
  end subroutine

  subroutine wefft_planewave_basis_destroy(basis)
    type(wefft_planewave_basis), intent(inout) :: basis
    call c_basis_destroy(basis%handle)
    basis%handle = c_null_ptr
  end subroutine

  type(wefft_plan) function planewave_plan(handle, basis, problem) result(plan)
    type(c_ptr), intent(in) :: handle
    type(wefft_planewave_basis), intent(in) :: basis
    type(c_planewave_problem), intent(in) :: problem
    type(array_layout) :: lists, grid, grids
    logical :: complex_grid
    complex_grid = .not. (problem%real_grid .or. problem%kind == WEFFT_APPLY_POTENTIAL)
    grid = layout_of(element_type(complex_grid, problem%precision), basis%shape(:basis%rank), &
                     problem%grid_strides(basis%rank:1:-1))
    grids = batched(grid, problem%batch, problem%grid_distance)
    lists = batched(layout_of(element_type(.true., problem%precision), [basis%count], &
                              [0_c_int64_t]), problem%batch, problem%list_distance)
    select case (int(problem%kind))
    case (WEFFT_GRID_TO_LIST)
      plan = new_plan(handle, basis%takes_arrays, grids, lists)
    case (WEFFT_LIST_TO_GRID)
      plan = new_plan(handle, basis%takes_arrays, lists, grids)
    case default
      plan = new_plan(handle, basis%takes_arrays, lists, lists, potential=grid)
    end select
  end function

  subroutine wefft_planewave_plan_create(plan, basis, kind, precision, real_grid, batch, &
                                         batch_axes, grid_strides, grid_distance, list_distance, &
                                         scale, flags, stat)
    type(wefft_plan), intent(out) :: plan
    type(wefft_planewave_basis), intent(in) :: basis
    integer, intent(in) :: kind, precision
    logical, intent(in), optional :: real_grid
    integer, intent(in), optional :: batch, batch_axes(:), grid_strides(:)
    integer, intent(in), optional :: grid_distance, list_distance, flags
    real(c_double), intent(in), optional :: scale
    integer, intent(out), optional :: stat
    type(c_planewave_problem) :: problem
    type(c_ptr) :: handle
    integer :: status

    status = WEFFT_OK
    problem%size = c_sizeof(problem)
    problem%kind = int(kind, c_int)
    problem%precision = int(precision, c_int)
    problem%batch = 1
    if (present(real_grid)) problem%real_grid = logical(real_grid, c_bool)
    if (present(batch)) problem%batch = batch
    if (present(grid_distance)) problem%grid_distance = grid_distance
    if (present(list_distance)) problem%list_distance = list_distance
    if (present(flags)) problem%flags = int(flags, c_int32_t)
    call require(c_associated(basis%handle), "the basis was not created, or has been destroyed", &
                 status)
    call read_per_axis("grid_strides", grid_strides, basis%rank, problem%grid_strides, status)
    call read_batch_axes(batch_axes, basis%rank, problem%batch_axes, status)
    call read_scale(scale, problem%scale, status)

    if (status == WEFFT_OK) &
      status = in_c_terms(c_planewave_plan_create(basis%handle, problem, handle))
    if (status == WEFFT_OK) plan = planewave_plan(handle, basis, problem)
    call report(status, stat)
  end subroutine
end module
