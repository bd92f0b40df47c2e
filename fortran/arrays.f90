! What a Fortran array is, what a plan needs it to be, and the comparison of the two.
module wefft_arrays
  use wefft_errors
  implicit none

  type :: element_type
    logical :: is_complex = .false.
    integer :: precision = WEFFT_F32
  end type

  type :: array_view
    type(wefft_buffer) :: buffer
    type(element_type) :: element
    logical :: is_contiguous = .true.
    integer(c_int64_t) :: count ! negative for an assumed size
    integer :: rank
    integer(c_int64_t) :: extents(WEFFT_MAX_RANK) = 0
  end type

  type :: array_layout
    type(element_type) :: element
    integer(c_int64_t) :: count = 0 ! from the first element to the last, gaps included
    logical :: runs_backward = .false.
    integer :: dense_rank = 0 ! 0 if the caller chose the strides
    integer(c_int64_t) :: extents(WEFFT_MAX_RANK) = 0
  end type

  interface view
    module procedure view_r32, view_r64, view_c32, view_c64
  end interface

contains

  ! Only through a C descriptor does gfortran see the gaps in a pointer to a component.
  logical(c_bool) function has_no_gaps(array) bind(c, name="")
    type(*), intent(in) :: array(..)
    has_no_gaps = logical(is_contiguous(array), c_bool)
  end function

  ! No dummy array in this file or its callers is CONTIGUOUS, so that no section is copied in.
  type(array_view) function view_of(array, element, extents) result(it)
    type(*), intent(in), target :: array(..)
    type(element_type), intent(in) :: element
    integer(c_int64_t), intent(in) :: extents(:)
    it%element = element
    it%count = product(extents)
    it%rank = size(extents)
    it%extents(:it%rank) = extents
    if (it%count == 0) return
    it%is_contiguous = has_no_gaps(array)
    if (it%is_contiguous) it%buffer%handle = c_loc(array)
  end function

  type(array_view) function view_r32(x) result(it)
    real(c_float), intent(in), target :: x(..)
    it = view_of(x, element_type(.false., WEFFT_F32), shape(x, c_int64_t))
  end function

  type(array_view) function view_r64(x) result(it)
    real(c_double), intent(in), target :: x(..)
    it = view_of(x, element_type(.false., WEFFT_F64), shape(x, c_int64_t))
  end function

  type(array_view) function view_c32(x) result(it)
    complex(c_float), intent(in), target :: x(..)
    it = view_of(x, element_type(.true., WEFFT_F32), shape(x, c_int64_t))
  end function

  type(array_view) function view_c64(x) result(it)
    complex(c_double), intent(in), target :: x(..)
    it = view_of(x, element_type(.true., WEFFT_F64), shape(x, c_int64_t))
  end function

  integer function bytes_of(element)
    type(element_type), intent(in) :: element
    bytes_of = merge(8, 4, element%precision == WEFFT_F64)*merge(2, 1, element%is_complex)
  end function

  character(11) function name_of(element)
    type(element_type), intent(in) :: element
    name_of = merge("f64", "f32", element%precision == WEFFT_F64)// &
              merge(" complex", " real   ", element%is_complex)
  end function

  ! As in C, strides that are all zero mean a dense array. Without RECURSIVE, gfortran 12's
  ! -O2 -fcheck=all takes the second call for a recursion.
  recursive type(array_layout) function layout_of(element, extents, strides) result(it)
    type(element_type), intent(in) :: element
    integer(c_int64_t), intent(in) :: extents(:), strides(:)
    it%element = element
    if (any(extents == 0)) return
    if (all(strides == 0)) then
      it%count = product(extents)
      it%dense_rank = size(extents)
      it%extents(:size(extents)) = extents
    else
      it%count = 1 + sum((extents - 1)*strides)
      it%runs_backward = any(strides < 0 .and. extents > 1)
    end if
  end function

  ! Adds a last axis of `batch` items. A distance of 0 leaves no gap.
  type(array_layout) function batched(item, batch, distance) result(it)
    type(array_layout), intent(in) :: item
    integer(c_int64_t), intent(in) :: batch, distance
    it = item
    if (batch == 0) it = array_layout(item%element)
    if (batch == 1 .or. it%count == 0) return
    it%count = item%count + (batch - 1)*merge(item%count, distance, distance == 0)
    it%runs_backward = item%runs_backward .or. distance < 0
    it%dense_rank = merge(item%dense_rank + 1, 0, item%dense_rank > 0 .and. distance == 0)
    if (it%dense_rank > 0) it%extents(it%dense_rank) = batch
  end function

  integer function check_contiguous(name, array) result(status)
    character(*), intent(in) :: name
    type(array_view), intent(in) :: array
    status = WEFFT_OK
    if (.not. array%is_contiguous) status = refuse(name//" is not contiguous")
  end function

  ! Whether the array has room for the layout, whose elements may be of another type.
  integer function check_room(name, array, layout) result(status)
    character(*), intent(in) :: name
    type(array_view), intent(in) :: array
    type(array_layout), intent(in) :: layout
    character(MESSAGE_LENGTH) :: message
    integer(c_int64_t) :: needed
    needed = (layout%count*bytes_of(layout%element) - 1)/bytes_of(array%element) + 1
    status = WEFFT_OK
    if (layout%runs_backward) then
      status = refuse(name//" is an array, but a negative stride needs a wefft_buffer")
    else if (layout%count > 0 .and. array%count >= 0 .and. array%count < needed) then
      write (message, PIECES) name, " has size ", array%count, ", and the plan needs ", needed
      status = refuse(message)
    end if
  end function

  ! How many elements each axis spans, with the axes before it.
  function spans_of(extents) result(spans)
    integer(c_int64_t), intent(in) :: extents(:)
    integer(c_int64_t) :: spans(size(extents))
    integer :: axis
    spans = [(product(extents(:axis)), axis=1, size(extents))]
  end function

  ! Whether an array with the spans `own` may step by `stride`. It may merge the layout's axes, or
  ! split one evenly, but a leading dimension that the plan was not told of gives a wrong result.
  logical function suits(stride, own, needed)
    integer(c_int64_t), intent(in) :: stride, own(:), needed(:)
    integer :: axis
    suits = stride == 1 .or. any(stride == needed) .or. all(stride > needed)
    if (suits) return
    axis = count(needed < stride) + 1
    suits = any(own == needed(axis)) .or. (axis == size(needed) .and. mod(needed(axis), stride) == 0)
    if (axis > 1) suits = suits .and. any(own == needed(axis - 1))
  end function

  integer function check_shape(name, array, layout) result(status)
    character(*), intent(in) :: name
    type(array_view), intent(in) :: array
    type(array_layout), intent(in) :: layout
    character(*), parameter :: SHAPE_FORMAT = "(*(i0, :, 'x'))"
    character(MESSAGE_LENGTH) :: given, needed
    integer(c_int64_t) :: spans(array%rank)
    integer :: axis
    status = WEFFT_OK
    spans = spans_of(array%extents(:array%rank))
    do axis = 1, array%rank - 1
      if (suits(spans(axis), spans, spans_of(layout%extents(:layout%dense_rank)))) cycle
      write (given, SHAPE_FORMAT) array%extents(:array%rank)
      write (needed, SHAPE_FORMAT) layout%extents(:layout%dense_rank)
      status = refuse(name//" is "//trim(given)// &
                      ", but with no strides or distance the plan needs "//needed)
      return
    end do
  end function

  integer function check_array(name, array, layout) result(status)
    character(*), intent(in) :: name
    type(array_view), intent(in) :: array
    type(array_layout), intent(in) :: layout
    status = check_contiguous(name, array)
    if (array%element%precision /= layout%element%precision .or. &
        (array%element%is_complex .neqv. layout%element%is_complex)) &
      status = refuse(name//" is "//trim(name_of(array%element))//", and the plan needs "// &
                      name_of(layout%element))
    if (status == WEFFT_OK) status = check_room(name, array, layout)
    if (status == WEFFT_OK) status = check_shape(name, array, layout)
  end function
end module
