!> All of module cushim, and Fortran's array syntax for device arrays. It is a module of its own,
!> because a scope that imports `sum` can have no variable of that name.
module cushim_arrays
  use cushim
  use cushim_array_operations
  implicit none
  public
end module cushim_arrays

module cushim_arrays_without_write
  use cushim_array_operations
  use cushim_without_write
  implicit none
  public
end module cushim_arrays_without_write
