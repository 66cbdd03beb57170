!> The builders of cushim_formulas.h that Fortran calls as they are.
module cushim_c_builders
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t
  use cushim_storage, only: cushim_formula
  implicit none
  private
  public :: cushim_formula_cshift, cushim_formula_diagonal, cushim_formula_dot_product
  public :: cushim_formula_eoshift, cushim_formula_gather, cushim_formula_indices
  public :: cushim_formula_matmul, cushim_formula_spread, cushim_formula_transpose

  interface
    type(cushim_formula) function cushim_formula_indices(n) bind(C)
      import
      implicit none
      integer(c_int64_t), value, intent(in) :: n
    end function cushim_formula_indices

    type(cushim_formula) function cushim_formula_spread(a, axis, copies) bind(C)
      import
      implicit none
      type(cushim_formula), value, intent(in) :: a
      integer(c_int), value, intent(in) :: axis
      integer(c_int64_t), value, intent(in) :: copies
    end function cushim_formula_spread

    type(cushim_formula) function cushim_formula_transpose(a) bind(C)
      import
      implicit none
      type(cushim_formula), value, intent(in) :: a
    end function cushim_formula_transpose

    type(cushim_formula) function cushim_formula_diagonal(a) bind(C)
      import
      implicit none
      type(cushim_formula), value, intent(in) :: a
    end function cushim_formula_diagonal

    type(cushim_formula) function cushim_formula_cshift(a, shift, axis) bind(C)
      import
      implicit none
      type(cushim_formula), value, intent(in) :: a
      integer(c_int64_t), value, intent(in) :: shift
      integer(c_int), value, intent(in) :: axis
    end function cushim_formula_cshift

    type(cushim_formula) function cushim_formula_eoshift(a, shift, boundary, axis) bind(C)
      import
      implicit none
      type(cushim_formula), value, intent(in) :: a
      integer(c_int64_t), value, intent(in) :: shift
      type(cushim_formula), value, intent(in) :: boundary
      integer(c_int), value, intent(in) :: axis
    end function cushim_formula_eoshift

    type(cushim_formula) function cushim_formula_gather(x, index) bind(C)
      import
      implicit none
      type(cushim_formula), value, intent(in) :: x
      type(cushim_formula), value, intent(in) :: index
    end function cushim_formula_gather

    type(cushim_formula) function cushim_formula_dot_product(a, b) bind(C)
      import
      implicit none
      type(cushim_formula), value, intent(in) :: a
      type(cushim_formula), value, intent(in) :: b
    end function cushim_formula_dot_product

    type(cushim_formula) function cushim_formula_matmul(a, b) bind(C)
      import
      implicit none
      type(cushim_formula), value, intent(in) :: a
      type(cushim_formula), value, intent(in) :: b
    end function cushim_formula_matmul
  end interface
end module cushim_c_builders
