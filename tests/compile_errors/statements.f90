!> A bare array in a formula would be read on the host.
program statements
  use cushim_arrays
  implicit none
  real, pointer :: x(:), y(:)
  y = .dev.x + .dev.y
end program statements
