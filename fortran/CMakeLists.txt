# Descriptors differ between compilers, so the C here uses the Fortran compiler's own header.
# It is copied, because the rest of that folder would shadow the C compiler's headers.
execute_process(COMMAND ${CMAKE_Fortran_COMPILER} -print-file-name=include
                OUTPUT_VARIABLE compiler_include OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(REAL_PATH ${CMAKE_Fortran_COMPILER} compiler)
cmake_path(GET compiler PARENT_PATH compiler_bin)
find_file(CUSHIM_FORTRAN_BINDING_H ISO_Fortran_binding.h
          PATHS ${compiler_bin}/../include/flang ${compiler_include} NO_DEFAULT_PATH REQUIRED)
configure_file(${CUSHIM_FORTRAN_BINDING_H} binding/ISO_Fortran_binding.h COPYONLY)

file(GLOB sources CONFIGURE_DEPENDS */*.c */*.f90)
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  list(APPEND sources ${generated}/gfortran_base.c ${generated}/gfortran_blas.c
       ${generated}/gfortran_memory.c ${generated}/gfortran_objects.c ${generated}/gfortran_arrays.c)
  list(FILTER sources EXCLUDE REGEX "/standard_[^/]*$")
else()
  list(FILTER sources EXCLUDE REGEX "/gfortran_[^/]*$")
endif()
add_library(cushim_modules OBJECT ${sources} ${generated}/fortran_base.f90 ${generated}/fortran_transfers_glue.c
  ${generated}/fortran_blas.f90 ${generated}/fortran_blas_glue.c
  ${generated}/fortran_runtime.f90 ${generated}/fortran_runtime_glue.c
  ${generated}/fortran_memory.f90 ${generated}/fortran_memory_glue.c
  ${generated}/fortran_objects.f90 ${generated}/fortran_objects_glue.c ${generated}/fortran_arrays.f90)
target_link_libraries(cushim_modules PRIVATE cushim_internal)
target_compile_definitions(cushim_modules PRIVATE $<$<Fortran_COMPILER_ID:GNU>:CUSHIM_FOR_GFORTRAN>)
target_include_directories(cushim_modules SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/binding)
target_include_directories(cushim_modules PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(cushim_modules PROPERTIES Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/modules)

add_library(cushim_fortran SHARED)
add_library(cushim::fortran ALIAS cushim_fortran)
target_link_libraries(cushim_fortran PUBLIC cushim PRIVATE cushim_modules)
# flang's run-time library is static, and a second copy would not know the program's open units. So
# the library takes it from the program.
if(CMAKE_Fortran_COMPILER_ID STREQUAL LLVMFlang)
  target_link_options(cushim_fortran PRIVATE -nodefaultlibs)
  target_link_libraries(cushim_fortran PRIVATE ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
endif()
# Its handler of SIGSEGV stays installed, so the library is never unloaded.
target_link_options(cushim_fortran PRIVATE -Wl,-z,nodelete)
target_link_options(cushim_fortran PRIVATE -Wl,-Bsymbolic-functions)
target_include_directories(cushim_fortran INTERFACE
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/modules>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/cushim>)
set_target_properties(cushim_fortran PROPERTIES
  EXPORT_NAME fortran VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

cushim_static_library(cushim_fortran cushim_modules)
target_link_libraries(cushim_fortran_static INTERFACE cushim_static)

# The plain BLAS names choose a side at run time, so the linker must be told to keep a host BLAS.
# CMake 3.25 does not know how to spell LINKER: for flang.
set(installed ${CMAKE_INSTALL_LIBDIR}/cushim)
cmake_path(ABSOLUTE_PATH installed BASE_DIRECTORY $<INSTALL_PREFIX>)
foreach(library cushim_fortran cushim_fortran_static)
  target_link_options(${library} INTERFACE
    $<BUILD_INTERFACE:$<HOST_LINK:-Wl$<COMMA>@${generated}/keep-blas.txt>>
    $<INSTALL_INTERFACE:$<HOST_LINK:-Wl$<COMMA>@${installed}/keep-blas.txt>>)
endforeach()
