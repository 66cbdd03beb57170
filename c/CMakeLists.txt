file(GLOB core_sources CONFIGURE_DEPENDS core/*.c)
add_library(cushim_core OBJECT ${core_sources} ${generated}/blas_families.c)
target_link_libraries(cushim_core PUBLIC cushim_internal)

add_library(cushim SHARED choose_backend.c)
add_library(cushim::c ALIAS cushim)
target_link_libraries(cushim PRIVATE cushim_core)
target_include_directories(cushim INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${generated}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# A thread's exit runs code of the library, so the library is never unloaded.
target_link_options(cushim PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(cushim PROPERTIES
  EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE C)
# A call crosses many small files, and runs with caches that the driver has just emptied.
set_target_properties(cushim cushim_core PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)

if(CUSHIM_CPU)
  find_package(LAPACK REQUIRED)
  find_path(CUSHIM_CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas REQUIRED)
  file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.c)
  add_library(cushim_cpu OBJECT ${cpu_sources} ${generated}/cpu_blas.c)
  target_include_directories(cushim_cpu SYSTEM PUBLIC ${CUSHIM_CBLAS_INCLUDE_DIR})
  target_link_libraries(cushim_cpu PUBLIC cushim_internal ${LAPACK_LIBRARIES})
  target_link_libraries(cushim PRIVATE cushim_cpu)
  target_compile_definitions(cushim PRIVATE CUSHIM_WITH_CPU)
endif()

if(CUSHIM_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.c cuda/*.cu)
  add_library(cushim_cuda OBJECT ${cuda_sources} ${generated}/cuda_blas.c)
  target_link_libraries(cushim_cuda PUBLIC cushim_internal CUDA::cudart CUDA::cublas)
  target_link_libraries(cushim PRIVATE cushim_cuda)
  target_compile_definitions(cushim PRIVATE CUSHIM_WITH_CUDA)
endif()
